package io.weft.executor.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.weft.ErrorCode;
import io.weft.WeftException;
import io.weft.executor.pipeline.Records;
import io.weft.executor.task.Task;
import io.weft.io.FileSystems;
import io.weft.protocol.Split.FileRange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lines of ranges of files. A range has the lines that start after its first byte and no later
 * than its end, and the first line of the file if it starts there. So ranges that meet read each
 * line once, wherever they are cut.
 */
public final class TextLines implements Records {
  private static final int MAX_BUFFER_BYTES = 128 << 10;

  /** How far a short range reads beyond its end, to finish its last line in the same call. */
  private static final int OVERHANG_BYTES = 2 << 10;

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private static final char REPLACEMENT = '\uFFFD';

  private final Task task;
  private final Charset charset;
  private final boolean isStrict;
  private final FileSystems fileSystems;
  private final Iterator<FileRange> ranges;
  private @Nullable InputFile file;
  private @Nullable FileRange range;
  private @Nullable LineScanner scanner;
  private long lastLineOffset;
  private long lines;

  /**
   * Creates the lines of {@code ranges}.
   *
   * @param charset the one that the program named, or null for UTF-8 that has to be valid
   */
  public TextLines(
      Task task, List<FileRange> ranges, FileSystems fileSystems, @Nullable String charset) {
    this.task = task;
    this.charset = charset == null ? UTF_8 : scannable(Charset.forName(charset));
    this.isStrict = charset == null;
    this.fileSystems = fileSystems;
    this.ranges = ranges.iterator();
    task.trackPosition(this::position);
  }

  @Override
  public @Nullable Object next() {
    try {
      while (scanner == null || scanner.nextLineOffset() > lastLineOffset || !scanner.advance()) {
        if (!openNextRange()) {
          return END;
        }
      }
    } catch (IOException e) {
      throw new WeftException(
          ErrorCode.IO_FAILED,
          "Cannot read %s: %s".formatted(InputFile.nameOf(requireNonNull(range)), e),
          e);
    }
    lines++;
    String line = scanner.line(charset);
    if (isStrict && line.indexOf(REPLACEMENT) >= 0) { // A compact string knows that at once.
      checkUtf8(scanner.lineBytes());
    }
    if (scanner.lineOffset() == 0 && line.startsWith(BYTE_ORDER_MARK)) {
      return line.length() > 1 || scanner.hasLineBreak() ? line.substring(1) : next();
    }
    return line;
  }

  private static Charset scannable(Charset charset) {
    if (!new String(new byte[] {'\r', '\n', 'a'}, charset).equals("\r\na")) {
      throw new WeftException(
          ErrorCode.INVALID_SETTING,
          "Text in %s cannot be cut into lines, since that charset does not extend ASCII. Convert the files to UTF-8."
              .formatted(charset));
    }
    return charset;
  }

  private void checkUtf8(ByteBuffer line) {
    try {
      UTF_8.newDecoder().decode(line);
    } catch (CharacterCodingException e) {
      throw new WeftException(
          ErrorCode.INVALID_INPUT,
          ("The input is not UTF-8: byte %d of %s is 0x%02X. The file may be in Latin-1 or UTF-16, or"
                  + " compressed. Convert it to UTF-8, or pass its charset to textFile.")
              .formatted(line.position() + 1, position(), line.get(line.position())));
    }
  }

  private boolean openNextRange() throws IOException {
    scanner = null;
    FileRange next = ranges.hasNext() ? ranges.next() : null;
    if (file != null && (next == null || !file.holds(next))) {
      file.close();
      file = null;
    }
    if (next == null) {
      return false;
    }
    range = next;
    if (file == null) {
      file = new InputFile(task, next, fileSystems);
    }
    lastLineOffset = file.isCompressed() ? Long.MAX_VALUE : next.end();
    lines = 0;
    int bufferBytes = (int) Math.min(next.end() - next.start() + OVERHANG_BYTES, MAX_BUFFER_BYTES);
    scanner = new LineScanner(file.open(next), next.start(), bufferBytes);
    if (next.start() > 0) {
      scanner.advance(); // The rest of a line that an earlier range has.
    }
    return true;
  }

  private String position() {
    if (scanner == null || range == null) {
      return "";
    }
    return InputFile.nameOf(range)
        + (range.start() == 0 ? ", line " + lines : ", the line at byte " + scanner.lineOffset());
  }
}
