package io.weft.executor.text;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorCode;
import io.weft.WeftException;
import io.weft.executor.pipeline.Records;
import io.weft.executor.task.Task;
import io.weft.io.FileSystems;
import io.weft.protocol.Split.FileRange;
import java.io.IOException;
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

  private final Task task;
  private final FileSystems fileSystems;
  private final Iterator<FileRange> ranges;
  private @Nullable InputFile file;
  private @Nullable FileRange range;
  private @Nullable LineScanner scanner;
  private long lastLineOffset;
  private long lines;

  public TextLines(Task task, List<FileRange> ranges, FileSystems fileSystems) {
    this.task = task;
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
    String line = scanner.line();
    return scanner.lineOffset() == 0 && line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line;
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
