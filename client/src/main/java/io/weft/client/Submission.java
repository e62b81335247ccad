package io.weft.client;

import io.weft.ErrorCode;
import io.weft.WeftException;
import io.weft.config.Config;
import io.weft.container.ProgramLoader;
import io.weft.program.Program;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.zip.ZipException;

/** A program and all that the user said about running it. */
record Submission(
    Config config,
    List<Path> jars,
    String mainClass,
    List<String> arguments,
    List<Attachment> attachments) {

  /** Checks all that needs no cluster. The first of {@code jarNames} is the program's own. */
  static Submission checked(
      Config config,
      List<String> jarNames,
      Optional<String> givenClass,
      List<String> arguments,
      List<Attachment> attachments)
      throws IOException {
    Set<String> names = new HashSet<>();
    for (Attachment attachment : attachments) {
      if (!names.add(attachment.name())) {
        throw new WeftException(
            ErrorCode.INVALID_SETTING,
            "Two files are named " + attachment.name() + ". Rename one, as in FILE#NAME.");
      }
    }
    List<Path> jars = new ArrayList<>();
    Optional<String> mainClass = givenClass;
    for (String name : jarNames) {
      Path jar = new Source(name).onThisMachine();
      Optional<String> declared = declaredMainClass(jar, name);
      mainClass = jars.isEmpty() ? givenClass.or(() -> declared) : mainClass;
      jars.add(jar);
    }
    if (mainClass.isEmpty()) {
      throw new WeftException(
          ErrorCode.INVALID_PROGRAM,
          jarNames.get(0) + " has no Main-Class. Name the class to run with --class.");
    }
    try (URLClassLoader loader = ProgramLoader.over(jars)) {
      var unused = new Program(loader, mainClass.get());
    }
    return new Submission(config, jars, mainClass.get(), arguments, attachments);
  }

  private static Optional<String> declaredMainClass(Path jar, String name) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      return Optional.ofNullable(file.getManifest())
          .map(manifest -> manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS));
    } catch (ZipException e) {
      throw new WeftException(ErrorCode.INVALID_PROGRAM, name + " is not a jar.", e);
    }
  }
}
