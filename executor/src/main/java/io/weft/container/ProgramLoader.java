package io.weft.container;

import io.weft.launcher.IsolatingClassLoader;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Loads a user's program, in the client, the driver and the executors alike. */
public final class ProgramLoader {
  private ProgramLoader() {}

  /** Returns a loader that sees these jars, Weft's classes and Hadoop. */
  public static URLClassLoader over(List<Path> jars) {
    return IsolatingClassLoader.forProgram(
        jars, ProgramLoader.class.getClassLoader(), Configuration.class.getClassLoader());
  }
}
