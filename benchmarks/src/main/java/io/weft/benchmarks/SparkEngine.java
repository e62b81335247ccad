package io.weft.benchmarks;

import io.weft.benchmarks.workload.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Submits with Spark's {@code SparkSubmit} class, and the settings in benchmarks/spark. */
final class SparkEngine implements Engine {
  private final Checkout checkout;
  private final List<String> command;

  /** On YARN, this puts Spark's jars on the cluster's file system, so that no run pays for that. */
  SparkEngine(Checkout checkout, Resources resources, Storage storage) throws IOException {
    this.checkout = checkout;
    Path jars = checkout.sparkHome().resolve("jars");
    String heap = Resources.exactly(resources.heap());

    command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("@" + checkout.sparkModule().resolve("jvm.options"));
    if (resources.onYarn()) {
      add("-cp", System.getenv("HADOOP_CONF_DIR") + ":" + jars + "/*");
      add("org.apache.spark.deploy.SparkSubmit", "--master=yarn", "--deploy-mode=cluster");
      add("--num-executors=" + resources.executors(), "--executor-cores=" + resources.cores());
      add(
          "--executor-memory=" + heap,
          "--driver-memory=" + Resources.exactly(Resources.DRIVER_HEAP));
      add("--conf", "spark.yarn.jars=" + storage.copyOf(jars) + "/*");
      add("--files=" + checkout.sparkModule().resolve("log4j2.properties"));
    } else {
      add("-XX:+UseParallelGC", "-Xmx" + heap, "-cp", jars + "/*");
      add("org.apache.spark.deploy.SparkSubmit", "--master=local[" + resources.cores() + "]");
    }
    add("--properties-file=" + checkout.sparkModule().resolve("spark.properties"));
    add("--class=io.weft.benchmarks.spark.SparkJobs");
  }

  @Override
  public void submit(Run run) throws IOException, InterruptedException {
    ProcessBuilder launcher = new ProcessBuilder(new ArrayList<>(command));
    launcher.environment().put("SPARK_HOME", checkout.sparkHome().toString());
    launcher.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    checkout.launch(this, launcher, run);
  }

  @Override
  public String toString() {
    return "Spark";
  }

  private void add(String... words) {
    command.addAll(List.of(words));
  }
}
