package io.weft.program;

import static java.util.Objects.requireNonNullElse;

import io.weft.ErrorCode;
import io.weft.WeftException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The {@code main} method of a user's program. */
public final class Program {
  private static final int MOST_FRAMES = 32;

  private final URLClassLoader loader;
  private final Method main;

  /** Finds the method, and runs none of the program's code. */
  public Program(URLClassLoader loader, String className) {
    this.loader = loader;
    try {
      main = Class.forName(className, false, loader).getMethod("main", String[].class);
    } catch (ClassNotFoundException e) {
      throw invalid("There is no class " + className + " in the program's jars.");
    } catch (NoSuchMethodException e) {
      throw withoutMain(className);
    } catch (LinkageError e) {
      throw invalid("The class " + className + " cannot be loaded: " + e);
    }
    if (!Modifier.isStatic(main.getModifiers())) {
      throw withoutMain(className);
    }
    main.setAccessible(true);
  }

  /** Calls the method on this thread. */
  public Outcome run(List<String> arguments) {
    Thread thread = Thread.currentThread();
    ClassLoader engine = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      main.invoke(null, (Object) arguments.toArray(String[]::new));
      return Outcome.SUCCESS;
    } catch (InvocationTargetException | ExceptionInInitializerError e) {
      return Outcome.failure(describe(requireNonNullElse(e.getCause(), e)));
    } catch (IllegalAccessException | Error e) {
      return Outcome.failure(describe(e));
    } finally {
      thread.setContextClassLoader(engine);
      // An interrupt that the program left behind must not cut the clean-up short.
      Thread.interrupted();
    }
  }

  /** Prints a chain of causes with the program's own frames, down to one that Weft explained. */
  private String describe(Throwable thrown) {
    StringJoiner text = new StringJoiner("\nCaused by: ");
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable link = thrown; link != null && seen.add(link); link = link.getCause()) {
      if (link instanceof WeftException) {
        return text.add(RemoteTraces.removeFrom(String.valueOf(link.getMessage()))).toString();
      }
      boolean onlyWraps =
          link.getCause() != null && link.getCause().toString().equals(link.getMessage());
      String headline = onlyWraps ? link.getClass().getName() : link.toString();
      text.add(RemoteTraces.removeFrom(headline) + frames(link));
    }
    return thrown instanceof OutOfMemoryError
        ? text + "\nThe driver ran out of memory. Raise --driver-memory."
        : text.toString();
  }

  private String frames(Throwable thrown) {
    return Arrays.stream(thrown.getStackTrace())
        .filter(
            frame -> loader.findResource(frame.getClassName().replace('.', '/') + ".class") != null)
        .limit(MOST_FRAMES)
        .map(frame -> "\n\tat " + frame)
        .collect(Collectors.joining());
  }

  private static WeftException withoutMain(String className) {
    return invalid("The class " + className + " has no public static void main(String[]).");
  }

  private static WeftException invalid(String message) {
    return new WeftException(ErrorCode.INVALID_PROGRAM, message);
  }
}
