package io.weft.embedded;

import io.weft.examples.AccessLogGenerator;
import io.weft.examples.AccessLogStats;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * {@code scripts/weft demo [LOG_FILE]}: runs {@link AccessLogStats} on an embedded cluster. The
 * script removes the temporary directory afterwards.
 */
public final class Demo {
  private static final int GENERATED_LINES = 200_000;
  private static final long SEED = 1;

  private Demo() {}

  /** Takes the distribution's directory and, if there is one, the user's log file. */
  public static void main(String[] arguments) throws Exception {
    // The daemons' threads would keep the JVM alive after a failure.
    Thread.currentThread()
        .setUncaughtExceptionHandler((thread, e) -> fail("The demo failed: " + e));
    if (arguments.length > 2) {
      fail("The demo takes one log file at most.");
    }
    Optional<Path> given = Arrays.stream(arguments).skip(1).map(Path::of).findFirst();
    if (given.isPresent() && !Files.isRegularFile(given.get())) {
      fail("There is no file at " + given.get() + ".");
    }
    Path directory = Files.createTempDirectory("weft-demo");
    Runtime.getRuntime().addShutdownHook(new Thread(Demo::stopChildren));
    Path log = given.orElse(directory.resolve("access.log"));
    if (given.isEmpty()) {
      System.err.printf(
          Locale.ROOT, "Generating %,d lines of a web server's log%n", GENERATED_LINES);
      AccessLogGenerator.write(log, GENERATED_LINES, SEED);
    }
    System.exit(run(Path.of(arguments[0]), directory.resolve("cluster"), log));
  }

  private static int run(Path distribution, Path directory, Path log) throws Exception {
    System.err.println("Starting HDFS and YARN with the shuffle service");
    List<Node> nodes = List.of(new Node("localhost", "/rack"));
    try (EmbeddedCluster cluster = new EmbeddedCluster(distribution, directory, nodes, Map.of())) {
      String input = "/demo/access.log" + (log.toString().endsWith(".gz") ? ".gz" : "");
      try (OutputStream copy = cluster.fileSystem().create(new org.apache.hadoop.fs.Path(input))) {
        Files.copy(log, copy);
      }
      String jar = distribution.resolve("examples/weft-examples.jar").toString();
      List<String> command =
          List.of("run", "--class", AccessLogStats.class.getName(), jar, input, "/demo/days");
      System.err.println("$ yarn jar weft.jar " + String.join(" ", command));
      return cluster.weft(command).inheritIO().start().waitFor();
    }
  }

  /** After Ctrl-C the client and the containers are still there. */
  private static void stopChildren() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
  }

  private static void fail(String reason) {
    System.err.println("weft: " + reason);
    System.exit(1);
  }
}
