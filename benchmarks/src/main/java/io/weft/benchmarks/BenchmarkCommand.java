package io.weft.benchmarks;

import io.weft.benchmarks.workload.Scale;
import io.weft.benchmarks.workload.Workload;
import io.weft.config.Size;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** {@code scripts/benchmark}. */
@Command(
    name = "scripts/benchmark",
    sortOptions = false,
    usageHelpWidth = 100,
    description =
        """
        Runs the same jobs on Weft and on Spark, checks that their results agree, and prints the \
        median times and their ratios. It uses the cluster that HADOOP_CONF_DIR names, and \
        without that variable one local JVM.

        Both engines get the same files, user functions, cores and container sizes, and 8 \
        partitions. Weft runs on its defaults. Spark runs with Kryo, the parallel collector, no \
        locality wait, no UI and its jars already on the cluster \
        (benchmarks/spark/spark.properties).

        Each run is a new application, so JIT warm-up counts, and the engines take turns. The \
        clock starts once a trivial job has shown the executors to be up. It stops when the \
        result is committed as text files, or for tasks and jobs when the program has it. Only \
        start-up times the whole command.

        Off the clock, every run's whole result is compared with the first run's: lines by a \
        digest that ignores their order, doubles to a relative 1e-9, and sorted output also by \
        its order across the files. If a run fails or differs, its workload gets no time, its \
        output is kept, and the exit status is 1. Logs are in benchmarks/work/logs.
        """,
    footerHeading = "%nWorkloads, at scale 1:%n")
public final class BenchmarkCommand implements Callable<Integer> {
  private enum Side {
    WEFT,
    SPARK
  }

  private final Checkout checkout;

  @Parameters(paramLabel = "WORKLOAD", description = "What to run. Default: all.")
  List<Workload> workloads = List.of(Workload.values());

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description = "Multiplies rows, keys, tasks and jobs. Default: ${DEFAULT-VALUE}.")
  Scale scale = new Scale(1);

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Runs of each workload on each engine. Default: ${DEFAULT-VALUE}.")
  int runs = 3;

  @Option(
      names = "--only",
      paramLabel = "weft|spark",
      description = "Runs one engine, whose results are then compared only with each other.")
  @Nullable Side only;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Decides the generated data. Default: ${DEFAULT-VALUE}.")
  long seed = 1;

  @Option(
      names = "--directory",
      paramLabel = "PATH",
      description =
          "Where data is kept between runs: about 2 GB at scale 1. Default: weft-benchmarks in"
              + " the home directory on the cluster, or else benchmarks/work.")
  @Nullable String directory;

  @Option(
      names = "--executors",
      paramLabel = "N",
      description = "Executors on YARN. Default: ${DEFAULT-VALUE}.")
  int executors = 1;

  @Option(
      names = "--executor-cores",
      paramLabel = "N",
      description = "Cores of each executor, or local threads. Default: ${DEFAULT-VALUE}.")
  int cores = 2;

  @Option(
      names = "--executor-heap",
      paramLabel = "SIZE",
      description =
          "The heap of a Spark executor, or of the local JVM. Weft's container is as large as"
              + " Spark's: this plus Spark's overhead. Default: 4g.")
  Size heap = Size.parse("4g");

  @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "A setting for Weft.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Prints this text.")
  boolean help;

  private BenchmarkCommand(Checkout checkout) {
    this.checkout = checkout;
  }

  /** Takes the root of the source tree, and then the user's arguments. */
  public static void main(String[] args) {
    Runtime.getRuntime().addShutdownHook(new Thread(BenchmarkCommand::stopSubmitCommands));
    CommandLine command =
        new CommandLine(new BenchmarkCommand(new Checkout(Path.of(args[0]))))
            .setCaseInsensitiveEnumValuesAllowed(true)
            .registerConverter(Scale.class, explained(text -> new Scale(Double.parseDouble(text))))
            .registerConverter(Size.class, explained(Size::parse))
            .registerConverter(int.class, explained(BenchmarkCommand::positive));
    command
        .getCommandSpec()
        .usageMessage()
        .footer(
            Stream.of(Workload.values())
                .map(workload -> "  %-12s %s".formatted(workload, workload.description()))
                .toArray(String[]::new));
    System.exit(command.execute(Arrays.copyOfRange(args, 1, args.length)));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    boolean onYarn = !System.getenv().getOrDefault("HADOOP_CONF_DIR", "").isEmpty();
    Resources resources = new Resources(onYarn, executors, cores, heap);
    String usual = onYarn ? "weft-benchmarks" : checkout.work().toString();
    Storage storage = new Storage(Objects.requireNonNullElse(directory, usual));
    List<Engine> engines = new ArrayList<>();
    if (only != Side.SPARK) {
      engines.add(new WeftEngine(checkout, resources, settings));
    }
    if (only != Side.WEFT) {
      engines.add(new SparkEngine(checkout, resources, storage));
    }

    Report report = new Contest(engines, storage, scale, seed, runs).measure(workloads);
    System.out.printf("%s. Scale %s, seed %s, median of %s.%n", resources, scale, seed, runs);
    settings.forEach((key, value) -> System.out.printf("Weft with %s=%s.%n", key, value));
    System.out.printf("%n%s%n", report);
    return report.passed() ? 0 : 1;
  }

  private static void stopSubmitCommands() {
    ProcessHandle.current().children().forEach(ProcessHandle::destroy);
  }

  private static int positive(String text) {
    int number = Integer.parseInt(text);
    if (number < 1) {
      throw new IllegalArgumentException("expected a whole number above zero");
    }
    return number;
  }

  /** Shows a converter's message without the name of its exception. */
  private static <T> ITypeConverter<T> explained(ITypeConverter<T> converter) {
    return text -> {
      try {
        return converter.convert(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException("'" + text + "': " + e.getMessage());
      }
    };
  }
}
