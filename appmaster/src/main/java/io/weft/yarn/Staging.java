package io.weft.yarn;

import io.weft.commit.Journal;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** An application's own directory: the files that it was given, and the journal of its output. */
public record Staging(Path directory) {
  Path journal() {
    return new Path(directory, "journal");
  }

  /** Removes output that was staged and never committed, and then the directory. */
  public void remove(Configuration hadoop) throws IOException {
    FileSystem fileSystem = directory.getFileSystem(hadoop);
    if (fileSystem.exists(directory)) {
      Journal.sweep(hadoop, journal());
      fileSystem.delete(directory, true);
    }
  }
}
