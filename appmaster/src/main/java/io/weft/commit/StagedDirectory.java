package io.weft.commit;

import io.weft.ErrorCode;
import io.weft.WeftException;
import io.weft.event.TaskId;
import io.weft.io.FileSystems;
import io.weft.plan.Operator;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A new output directory in the making, in a hidden directory beside its destination. Tasks write
 * files of their own there; the winners are gathered, and appear at the destination in one rename.
 */
public final class StagedDirectory implements AutoCloseable {
  private static final int DELETE_TRIES = 10;

  private final FileSystem fileSystem;
  private final Journal journal;
  private final Path destination;
  private final Path staging;

  private StagedDirectory(FileSystem fileSystem, Journal journal, Path destination) {
    this.fileSystem = fileSystem;
    this.journal = journal;
    this.destination = destination;
    this.staging = new Path(destination.getParent(), ".weft-" + UUID.randomUUID());
  }

  /**
   * Returns a directory that has yet to be {@linkplain #create created}.
   *
   * @throws WeftException if {@code path} exists
   */
  public static StagedDirectory at(Path path, FileSystems fileSystems, Journal journal)
      throws IOException {
    FileSystem fileSystem = fileSystems.of(path);
    Path destination = fileSystem.makeQualified(path);
    if (fileSystem.exists(destination)) {
      throw taken(destination);
    }
    return new StagedDirectory(fileSystem, journal, destination);
  }

  /** Returns where tasks are to write. */
  public Path attempts() {
    return new Path(staging, "attempts");
  }

  public void create() throws IOException {
    journal.record(Journal.Entry.STAGING, staging);
    makeDirectory(attempts());
  }

  /** Publishes the files of just these attempts, one for each partition. */
  public void commit(List<TaskId> winners) throws IOException {
    Path gathered = FileSystems.child(new Path(staging, "output"), destination.getName());
    makeDirectory(gathered);
    // Names of one length sort in the order of the partitions.
    String format = "part-%0" + Math.max(Integer.toString(winners.size() - 1).length(), 5) + "d";
    for (TaskId winner : winners) {
      Path file = new Path(attempts(), Operator.WriteText.fileName(winner));
      String name = String.format(Locale.ROOT, format, winner.partition());
      if (!fileSystem.rename(file, new Path(gathered, name))) {
        throw new FileNotFoundException("the file of " + winner + " is gone");
      }
    }
    // No parents are made: had the files been swept away, this would publish an empty directory.
    fileSystem.createFile(new Path(gathered, "_SUCCESS")).build().close();
    journal.record(Journal.Entry.INTENT, staging, destination);
    // Renamed to the destination itself, it would land inside one that has appeared meanwhile.
    if (!fileSystem.rename(gathered, destination.getParent())) {
      if (fileSystem.exists(destination)) {
        throw taken(destination);
      }
      throw new IOException("the file system refuses to rename " + gathered);
    }
    journal.record(Journal.Entry.COMMITTED, staging);
  }

  /** Deletes all that was not published. */
  @Override
  public void close() throws IOException {
    delete(fileSystem, staging);
  }

  /**
   * Deletes a staging directory if it was ever made; where it could not be, HDFS refuses the delete
   * too. On a local disk, a straggler may add its file between the emptying and the removal.
   */
  static void delete(FileSystem fileSystem, Path staging) throws IOException {
    for (int i = 0; i < DELETE_TRIES && fileSystem.exists(staging); i++) {
      if (fileSystem.delete(staging, true)) {
        return;
      }
    }
  }

  private void makeDirectory(Path directory) throws IOException {
    if (!fileSystem.mkdirs(directory)) {
      throw new IOException("cannot create a directory in " + destination.getParent());
    }
  }

  private static WeftException taken(Path destination) {
    return new WeftException(
        ErrorCode.OUTPUT_EXISTS,
        "The output " + destination + " already exists. Delete it, or write to another path.");
  }
}
