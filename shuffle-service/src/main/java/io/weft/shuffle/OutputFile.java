package io.weft.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * A finished file and its index. The file holds the data, the index and a trailer:
 *
 * <pre>name partitions:4 blocks:4 extents:4 checksum:4 version:4 "WOUT"</pre>
 *
 * The name is the end of the path that the file was written to, from the application's directory
 * on. It is compared each time the file is opened, so a link that one application plants to the
 * files of another leads nowhere.
 */
final class OutputFile {
  private static final int MAGIC = 0x574f5554;
  private static final int FIELDS_BYTES = 6 * Integer.BYTES;

  /** The JDK copies through a direct buffer as large as the call, and keeps it for the thread. */
  static final int LARGEST_TRANSFER = 256 * 1024;

  final OutputIndex index;
  private final Path path;
  private final byte[] trailer;

  private OutputFile(Path path, OutputIndex index, byte[] trailer) {
    this.path = path;
    this.index = index;
    this.trailer = trailer;
  }

  static byte[] trailer(Path path, OutputIndex index) {
    byte[] name = name(path);
    ByteBuffer trailer = ByteBuffer.allocate(name.length + FIELDS_BYTES);
    trailer.put(name).putInt(index.partitions).putInt(index.blocks).putInt(index.extents);
    CRC32 checksum = new CRC32();
    checksum.update(index.table);
    checksum.update(trailer.array(), 0, trailer.position());
    return trailer.putInt((int) checksum.getValue()).putInt(Request.VERSION).putInt(MAGIC).array();
  }

  static OutputFile load(Path path) throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      byte[] name = name(path);
      byte[] trailer = tail(path, file, name.length + FIELDS_BYTES);
      ByteBuffer fields = ByteBuffer.wrap(trailer, name.length, FIELDS_BYTES);
      int partitions = fields.getInt();
      int blocks = fields.getInt();
      int extents = fields.getInt();
      fields.getInt();
      int version = fields.getInt();
      check(fields.getInt() == MAGIC, path, "is cut short or unfinished");
      check(version == Request.VERSION, path, "has the unknown format version " + version);
      check(
          Arrays.equals(name, Arrays.copyOf(trailer, name.length)),
          path,
          "was written under another name");

      long tableBytes = ((long) blocks + extents) * OutputIndex.ROW_BYTES;
      long dataLength = file.size() - trailer.length - tableBytes;
      check(
          blocks > 0 && blocks <= extents && extents <= OutputIndex.MAX_EXTENTS && dataLength > 0,
          path,
          "has a damaged index");
      byte[] table = new byte[(int) tableBytes];
      read(file, dataLength, table, 0, table.length);
      OutputIndex index = new OutputIndex(partitions, blocks, table);
      check(
          Arrays.equals(trailer, trailer(path, index)) && index.isSound(dataLength),
          path,
          "has a damaged index");
      return new OutputFile(path, index, trailer);
    }
  }

  /** Opens the file, and makes sure that it is still the one that the index describes. */
  FileChannel open() throws IOException {
    FileChannel file = FileChannel.open(path);
    try {
      check(Arrays.equals(trailer, tail(path, file, trailer.length)), path, "has changed");
      return file;
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  static void read(FileChannel file, long position, byte[] into, int offset, int length)
      throws IOException {
    for (int done = 0; done < length; ) {
      int wanted = Math.min(length - done, LARGEST_TRANSFER);
      int count = file.read(ByteBuffer.wrap(into, offset + done, wanted), position + done);
      if (count < 0) {
        throw new EOFException("the file was cut short while it was being read");
      }
      done += count;
    }
  }

  private static byte[] tail(Path path, FileChannel file, int length) throws IOException {
    long size = file.size();
    check(size >= length, path, "is cut short or unfinished");
    byte[] tail = new byte[length];
    read(file, size - length, tail, 0, length);
    return tail;
  }

  private static byte[] name(Path path) {
    Path whole = path.toAbsolutePath().normalize();
    int names = whole.getNameCount();
    return ("/" + whole.subpath(Math.max(0, names - OutputFiles.PATH_DEPTH), names))
        .getBytes(UTF_8);
  }

  private static void check(boolean sound, Path path, String problem) throws IOException {
    if (!sound) {
      throw new IOException(path + " " + problem);
    }
  }
}
