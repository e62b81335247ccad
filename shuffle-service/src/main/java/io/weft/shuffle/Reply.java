package io.weft.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weft.transport.Connection;
import io.weft.transport.Payload;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The answer to one request, put together on a disk thread: {@code id:4 culprit:4} and a body. If
 * the culprit is not {@link #SUCCESS}, it is the number of the range that failed, and the body says
 * why.
 */
final class Reply implements OutputIndex.Visitor {
  static final int HEADER_BYTES = 8;
  static final int SUCCESS = -1;

  /** Below this, a copy costs less than a system call and a file that has to stay open. */
  private static final int ZERO_COPY_BYTES = 32 * 1024;

  private static final Path NOWHERE = Paths.get("/dev/null");

  private final Deque<FileChannel> openFiles = new ArrayDeque<>();
  private Payload payload = new Payload();
  private @Nullable FileChannel nowhere;
  private boolean lastFileNeeded;
  private byte[] copied = new byte[0];
  private int copiedFrom;
  private int copiedTo;

  /** Answers a message of at least an id's length. Any trouble becomes a reply that tells of it. */
  Reply(byte[] message, OutputFiles files) {
    ByteBuffer input = ByteBuffer.wrap(message);
    int id = input.getInt();
    int range = 0;
    try {
      Request request = Request.decode(input);
      copy(ByteBuffer.allocate(HEADER_BYTES).putInt(id).putInt(SUCCESS).array());
      for (; range < request.ranges.size(); range++) {
        answer(request.kind, request.ranges.get(range), files);
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      // One application's large index must not bring down a NodeManager.
      payload = new Payload();
      copiedFrom = copiedTo;
      copy(ByteBuffer.allocate(HEADER_BYTES).putInt(id).putInt(range).array());
      copy(describe(e).getBytes(UTF_8));
    }
    addCopied();
  }

  static String describe(Throwable failure) {
    String message = failure.getMessage();
    boolean speaksForItself =
        failure instanceof IOException && !(failure instanceof FileSystemException);
    return speaksForItself && message != null ? message : failure.toString();
  }

  void send(Connection connection, Runnable done) {
    connection.send(
        payload,
        () -> {
          openFiles.forEach(Reply::closeFile);
          done.run();
        });
  }

  private void answer(byte kind, Request.Range range, OutputFiles files) throws IOException {
    OutputFile output = files.find(range.output);
    if (kind == Request.LOCATE) {
      ByteBuffer positions = ByteBuffer.allocate(2 * Long.BYTES);
      positions.putLong(output.index.position(range.from)).putLong(output.index.position(range.to));
      copy(positions.array());
      return;
    }
    openFiles.addLast(output.open());
    lastFileNeeded = false;
    output.index.walk(range.from, (int) (range.to - range.from), this);
    if (!lastFileNeeded) {
      openFiles.removeLast().close();
    }
  }

  @Override
  public void header(byte[] bytes, int offset, int length) {
    int at = reserve(length);
    System.arraycopy(bytes, offset, copied, at, length);
  }

  @Override
  public void extent(long fileOffset, int length) throws IOException {
    FileChannel file = openFiles.getLast();
    if (length < ZERO_COPY_BYTES) {
      int at = reserve(length);
      OutputFile.read(file, fileOffset, copied, at, length);
    } else {
      pageIn(file, fileOffset, length);
      addCopied();
      payload.add(file, fileOffset, length);
      lastFileNeeded = true;
    }
  }

  /**
   * Brings bytes into the page cache by sending them nowhere, which copies nothing. The network
   * thread that sends them in earnest then does not wait for the disk.
   */
  private void pageIn(FileChannel file, long position, int length) throws IOException {
    if (nowhere == null) {
      nowhere = FileChannel.open(NOWHERE, StandardOpenOption.WRITE);
      openFiles.addFirst(nowhere);
    }
    for (long done = 0; done < length; ) {
      long count = file.transferTo(position + done, length - done, nowhere);
      if (count == 0) {
        throw new EOFException("the file was cut short while it was being sent");
      }
      done += count;
    }
  }

  private void copy(byte[] bytes) {
    header(bytes, 0, bytes.length);
  }

  /** Returns where in {@link #copied}, which it may replace, the next bytes go. */
  private int reserve(int length) {
    if (length > copied.length - copiedTo) {
      addCopied();
      copied = new byte[Math.max(length, Math.min(4 * copied.length, 2 * ZERO_COPY_BYTES))];
      copiedFrom = 0;
      copiedTo = 0;
    }
    copiedTo += length;
    return copiedTo - length;
  }

  private void addCopied() {
    payload.add(copied, copiedFrom, copiedTo - copiedFrom);
    copiedFrom = copiedTo;
  }

  private static void closeFile(FileChannel file) {
    try {
      file.close();
    } catch (IOException e) {
      LoggerFactory.getLogger(BlockServer.class).warn("Cannot close a file that was read", e);
    }
  }
}
