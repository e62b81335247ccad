package io.weft.launcher;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;

/**
 * The entry point of the client and of every container. It runs on any Java from 8 on, and hands
 * over to the engine in {@code lib/}, which it loads apart from Hadoop's libraries.
 */
public final class Launcher {
  /** The system property that holds the directory of the distribution. */
  public static final String HOME = "weft.home";

  /** The system property that names a container's main class. The client has none. */
  public static final String CONTAINER_MAIN = "weft.container.main";

  private static final String CLIENT_MAIN = "io.weft.client.Client";
  private static final int OLDEST_JAVA = 17;

  private Launcher() {}

  /** Starts the process. */
  public static void main(String[] given) throws Throwable {
    String[] arguments = Arguments.restore(given);
    String containerMain = System.getProperty(CONTAINER_MAIN);
    Path jar = ownJar();
    if (javaIsRecent()) {
      start(
          requireNonNull(jar.getParent()),
          containerMain == null ? CLIENT_MAIN : containerMain,
          arguments);
    } else if (containerMain == null) {
      System.exit(Restart.onNewerJava(jar, arguments));
    } else {
      System.err.println(
          tooOld("the cluster's nodes start containers on")
              + " Name a newer one with --java-home: a directory on the nodes, or inside one of"
              + " --archives.");
      System.exit(1);
    }
  }

  static String tooOld(String subject) {
    return String.format(
        "Weft needs Java %d or later, but %s Java %s (%s).",
        OLDEST_JAVA, subject, System.getProperty("java.version"), System.getProperty("java.home"));
  }

  private static boolean javaIsRecent() {
    return Double.parseDouble(System.getProperty("java.specification.version")) >= OLDEST_JAVA;
  }

  private static void start(Path home, String mainClass, String[] arguments) throws Throwable {
    System.setProperty(HOME, home.toString());
    ClassLoader engine =
        IsolatingClassLoader.forEngine(home.resolve("lib"), Launcher.class.getClassLoader());
    Thread.currentThread().setContextClassLoader(engine);
    try {
      engine
          .loadClass(mainClass)
          .getMethod("main", String[].class)
          .invoke(null, (Object) arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  /** {@code yarn jar} loads this class from an unpacked copy, so its code source is no guide. */
  private static Path ownJar() throws IOException, URISyntaxException {
    String name = Launcher.class.getName().replace('.', '/') + ".class";
    for (URL copy : Collections.list(Launcher.class.getClassLoader().getResources(name))) {
      if (copy.getProtocol().equals("jar")) {
        URL jar = ((JarURLConnection) copy.openConnection()).getJarFileURL();
        return Paths.get(jar.toURI()).toRealPath();
      }
    }
    throw new IOException("Weft starts only from the weft.jar of its distribution");
  }
}
