package io.weft.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weft.benchmarks.workload.Dataset;
import io.weft.benchmarks.workload.Run;
import io.weft.benchmarks.workload.Scale;
import io.weft.benchmarks.workload.Workload;
import java.io.BufferedReader;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The directory, on any of Hadoop's file systems, that holds the data and the results. */
final class Storage {
  private interface Filler {
    void fill(Path directory) throws IOException;
  }

  private static final int CHARACTERS_PER_WRITE = 1 << 16;

  private final FileSystem files;
  private final Path root;

  Storage(String directory) throws IOException {
    files = new Path(directory).getFileSystem(new Configuration());
    // Local checksum files would slow down an engine that reads them, and not one that doesn't.
    files.setWriteChecksum(false);
    root = files.makeQualified(new Path(directory));
  }

  /** Returns a run that has its own output directory, and generates the inputs that it lacks. */
  Run prepare(Workload workload, Scale scale, long seed) throws IOException {
    Path data = new Path(root, "data-scale-" + scale + "-seed-" + seed);
    Run run = new Run(workload, scale, data.toString(), scratch().toString());
    for (Dataset dataset : workload.inputs()) {
      createOnce(new Path(run.input(dataset)), into -> generate(dataset, scale, seed, into));
    }
    return run;
  }

  /** Returns a copy of a local directory of jars, whose names tell their versions. */
  String copyOf(java.nio.file.Path jars) throws IOException {
    Digest names = new Digest();
    try (Stream<java.nio.file.Path> listing = Files.list(jars)) {
      listing.forEach(jar -> names.add(jar.getFileName().toString()));
    }
    Path copy = new Path(root, "jars-" + Long.toHexString(names.hash()));
    createOnce(copy, into -> files.copyFromLocalFile(new Path(jars.toUri()), into));
    return copy.toString();
  }

  /** Passes on each line of a job's output, file after file in the order of their names. */
  void forEachLine(String directory, Consumer<String> action) throws IOException {
    if (!files.exists(new Path(directory, "_SUCCESS"))) {
      throw new FileNotFoundException(directory + " was not committed");
    }
    FileStatus[] parts =
        files.listStatus(new Path(directory), file -> file.getName().startsWith("part-"));
    Arrays.sort(parts, Comparator.comparing(FileStatus::getPath));
    for (FileStatus part : parts) {
      try (BufferedReader reader =
          new BufferedReader(new InputStreamReader(files.open(part.getPath()), UTF_8))) {
        reader.lines().forEach(action);
      }
    }
  }

  void deleteOutput(Run run) throws IOException {
    files.delete(new Path(run.output()), true);
  }

  private Path scratch() {
    return new Path(root, "scratch/" + UUID.randomUUID());
  }

  /** Renames last, so that an interrupted command leaves nothing that passes for complete. */
  private void createOnce(Path directory, Filler filler) throws IOException {
    if (files.exists(directory)) {
      return;
    }
    System.err.println("Writing " + directory);
    Path staged = scratch();
    filler.fill(staged);
    files.mkdirs(directory.getParent());
    if (!files.rename(staged, directory)) {
      throw new IOException("Cannot rename " + staged + " to " + directory);
    }
  }

  private void generate(Dataset dataset, Scale scale, long seed, Path directory) {
    SplittableRandom random = new SplittableRandom(31 * seed + dataset.name().hashCode());
    Dataset.Lines lines = dataset.lines(scale, random);
    List<SplittableRandom> randoms =
        Stream.generate(random::split).limit(Workload.PARTITIONS).toList();
    IntStream.range(0, Workload.PARTITIONS)
        .parallel()
        .forEach(part -> writePart(directory, part, dataset.rows(scale), lines, randoms.get(part)));
  }

  private void writePart(
      Path directory, int part, int rows, Dataset.Lines lines, SplittableRandom random) {
    try (OutputStream out = files.create(new Path(directory, "part-" + part))) {
      StringBuilder text = new StringBuilder();
      for (int row = part; row < rows; row += Workload.PARTITIONS) {
        lines.append(text, row, random).append('\n');
        if (text.length() >= CHARACTERS_PER_WRITE) {
          out.write(text.toString().getBytes(UTF_8));
          text.setLength(0);
        }
      }
      out.write(text.toString().getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
