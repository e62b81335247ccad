package io.weft.executor.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weft.executor.pipeline.Records;
import io.weft.executor.task.Task;
import io.weft.io.FileSystems;
import io.weft.io.Io;
import io.weft.plan.Operator;
import java.io.OutputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes records as lines, to a file that belongs to this attempt alone. */
public final class TextWriter implements Records.Sink {
  private static final int BUFFER_BYTES = 128 << 10;

  private final OutputStream out;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private int size;

  private TextWriter(OutputStream out) {
    this.out = out;
  }

  public static void write(Task task, Records records, String directory, FileSystems fileSystems) {
    Path path = new Path(FileSystems.decode(directory), Operator.WriteText.fileName(task.id()));
    // No parents are made, so a straggler cannot bring back the directory of a job that has ended.
    OutputStream out = task.own(Io.get(() -> fileSystems.of(path).createFile(path).build()));
    TextWriter writer = new TextWriter(out);
    records.drainTo(writer);
    writer.flush();
    task.close(out);
  }

  @Override
  public void accept(@Nullable Object record) {
    byte[] line = String.valueOf(record).getBytes(UTF_8);
    if (line.length >= buffer.length - size) {
      flush();
    }
    if (line.length >= buffer.length) {
      Io.run(() -> out.write(line));
    } else {
      System.arraycopy(line, 0, buffer, size, line.length);
      size += line.length;
    }
    buffer[size++] = '\n';
  }

  private void flush() {
    Io.run(() -> out.write(buffer, 0, size));
    size = 0;
  }
}
