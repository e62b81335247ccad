package io.weft.benchmarks;

import io.weft.benchmarks.weft.WeftJobs;
import io.weft.benchmarks.workload.Run;
import io.weft.config.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Submits with {@code scripts/weft run}, as a user does.
 *
 * @param settings what differs from Weft's defaults, other than the resources
 */
record WeftEngine(Checkout checkout, Resources resources, Map<String, String> settings)
    implements Engine {
  @Override
  public void submit(Run run) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(checkout.weftScript().toString(), "run"));
    command.addAll(resources.onYarn() ? yarnOptions() : localOptions());
    settings.forEach((key, value) -> command.addAll(List.of("--conf", key + "=" + value)));
    command.addAll(List.of("--class", WeftJobs.class.getName()));
    checkout.launch(this, new ProcessBuilder(command), run);
  }

  private List<String> yarnOptions() {
    return List.of(
        "--master=yarn",
        "--executors=" + resources.executors(),
        "--executor-cores=" + resources.cores(),
        "--executor-memory=" + Resources.container(resources.heap()),
        "--driver-memory=" + Resources.container(Resources.DRIVER_HEAP));
  }

  private List<String> localOptions() {
    return List.of(
        "--master=local",
        "--conf=" + Settings.LOCAL_THREADS.key() + "=" + resources.cores(),
        "--driver-memory=" + Resources.exactly(resources.heap()));
  }

  @Override
  public String toString() {
    return "Weft";
  }
}
