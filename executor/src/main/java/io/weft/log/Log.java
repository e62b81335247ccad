package io.weft.log;

import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.message.Message;
import org.apache.logging.log4j.message.SimpleMessage;
import org.apache.logging.log4j.message.TimestampMessage;
import org.jspecify.annotations.Nullable;

/**
 * Writes to {@code weft.log} in a container's log directory, and outside a container nowhere.
 *
 * <p>Log4j 2 takes as long to start as the rest of a container does. So entries wait, with their
 * times, until the start is over or the process ends, and a thread of their own writes them.
 */
public final class Log {
  /** The system property that holds the log directory. */
  public static final String DIRECTORY = "weft.log.directory";

  private static final long START_SECONDS = 8;
  private static final CountDownLatch WRITING = new CountDownLatch(1);
  private static final BlockingQueue<Runnable> WAITING = new LinkedBlockingQueue<>(10_000);

  private static volatile @Nullable Path configuration;

  private Log() {}

  /** Turns the log on, with this Log4j 2 configuration file. */
  public static void start(Path file) {
    configuration = file;
    Thread writer = new Thread(Log::write, "weft-log");
    writer.setDaemon(true);
    writer.start();
  }

  /** Logs a normal event. The message must not change, since it becomes text only later. */
  public static void info(Class<?> source, Object message) {
    add(source, () -> Level.INFO, message, null);
  }

  /** Logs trouble. That ends the wait, since the process may not last. */
  public static void warn(Class<?> source, String message, @Nullable Throwable cause) {
    add(source, () -> Level.WARN, message, cause);
    WRITING.countDown();
  }

  /** Writes all waiting entries, before the process ends. */
  public static void flush() {
    if (configuration != null) {
      CompletableFuture<Boolean> written = new CompletableFuture<>();
      WAITING.offer(() -> written.complete(true));
      WRITING.countDown();
      written.completeOnTimeout(false, START_SECONDS, TimeUnit.SECONDS).join();
    }
  }

  /** Drops the entry if too many are waiting: a slow disk must not hold up a job. */
  private static void add(
      Class<?> source, Supplier<Level> level, Object text, @Nullable Throwable cause) {
    Path file = configuration;
    long time = System.currentTimeMillis();
    if (file != null) {
      WAITING.offer(() -> new Entry(text.toString(), time).write(file, source, level.get(), cause));
    }
  }

  private static void write() {
    try {
      var unused = WRITING.await(START_SECONDS, TimeUnit.SECONDS);
      while (true) {
        WAITING.take().run();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static final class Entry extends SimpleMessage implements TimestampMessage {
    private final long time;

    Entry(String text, long time) {
      super(text);
      this.time = time;
    }

    @Override
    public long getTimestamp() {
      return time;
    }

    /** The file is named here, since a system property would also rule the program's Log4j 2. */
    void write(Path file, Class<?> source, Level level, @Nullable Throwable cause) {
      LogManager.getContext(Log.class.getClassLoader(), false, file.toUri())
          .getLogger(source)
          .log(level, (Message) this, cause);
    }
  }
}
