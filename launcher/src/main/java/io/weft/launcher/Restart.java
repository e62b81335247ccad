package io.weft.launcher;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** Runs the client again on WEFT_JAVA_HOME, when Hadoop's scripts chose too old a Java. */
final class Restart {
  private static final String VARIABLE = "WEFT_JAVA_HOME";

  private Restart() {}

  /** Returns the client's exit code. */
  static int onNewerJava(Path jar, String[] arguments) throws IOException, InterruptedException {
    String javaHome = System.getenv(VARIABLE);
    boolean restarted = Boolean.getBoolean(Arguments.ESCAPED);
    if (javaHome == null || restarted) {
      System.err.println(
          "weft: "
              + Launcher.tooOld(restarted ? VARIABLE + " holds" : "this is")
              + (" Set " + VARIABLE + " to a newer one."));
      return 1;
    }
    Path java = Paths.get(javaHome, "bin", "java");
    if (!Files.isExecutable(java)) {
      System.err.println("weft: " + VARIABLE + " is " + javaHome + ", which has no bin/java.");
      return 1;
    }
    Process client = new ProcessBuilder(command(java, jar, arguments)).inheritIO().start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(client)));
    return client.waitFor();
  }

  private static List<String> command(Path java, Path jar, String[] arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(java.toString());
    // Other options, such as a collector's, may mean nothing to the newer JVM.
    for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      if (option.startsWith("-D") || option.startsWith("-Xmx")) {
        command.add(option);
      }
    }
    command.add("-D" + Arguments.ESCAPED + "=true");
    command.add("-cp");
    command.add(jar + File.pathSeparator + System.getProperty("java.class.path"));
    command.add(Launcher.class.getName());
    for (String argument : arguments) {
      command.add(Arguments.escape(argument));
    }
    return command;
  }

  /** Passes a signal on, and stays until the client has killed its application. */
  private static void stop(Process client) {
    client.destroy();
    try {
      client.waitFor();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
