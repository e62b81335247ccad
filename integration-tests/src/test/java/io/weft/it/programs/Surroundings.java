package io.weft.it.programs;

import io.weft.Pair;
import io.weft.WeftContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/** Prints what the driver and a task find around them: files, properties, settings and classes. */
public final class Surroundings {
  private Surroundings() {}

  public static void main(String[] arguments) {
    try (WeftContext weft = WeftContext.create()) {
      Arrays.stream(arguments).map(Surroundings::look).forEach(System.out::println);
      weft.parallelize(List.of(arguments), 1)
          .mapToPair(what -> Pair.of(1, new Box(look(what))))
          .groupByKey()
          .collect()
          .forEach(group -> group.value().forEach(box -> System.out.println(box.text)));
    }
  }

  /** Not a record, so that the engine needs its own Kryo to shuffle it. */
  private static final class Box {
    final String text;

    Box(String text) {
      this.text = text;
    }
  }

  private static String look(String what) {
    String name = what.substring(what.indexOf(':') + 1);
    try {
      if (what.startsWith("file:")) {
        return Files.readString(Path.of(name));
      }
      if (what.startsWith("property:")) {
        return System.getProperty(name);
      }
      if (what.startsWith("hadoop:")) {
        return new HdfsConfiguration().get(name);
      }
      Class<?> type = Class.forName(name, false, Surroundings.class.getClassLoader());
      return "jar of "
          + Files.size(Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()));
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
