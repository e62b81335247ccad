package io.weft.yarn;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.weft.log.Log;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/**
 * The hosts of each rack. The ResourceManager is asked for them once, when they are first needed.
 */
final class Racks {
  /** The caller also sends the application's heartbeats, and can do without an answer. */
  private static final long PATIENCE_SECONDS = 2;

  /** Keeps requests small where a "rack" is a whole zone. */
  private static final int MOST_HOSTS = 64;

  private final Configuration hadoop;
  private @Nullable Map<String, List<String>> hosts;

  Racks(Configuration hadoop) {
    this.hadoop = hadoop;
  }

  /** Returns hosts of {@code rack}, or none if no host is any nearer to it than the others. */
  List<String> hostsOf(String rack) {
    if (hosts == null) {
      hosts =
          CompletableFuture.supplyAsync(this::list)
              .completeOnTimeout(Map.of(), PATIENCE_SECONDS, TimeUnit.SECONDS)
              .join();
    }
    return hosts.size() < 2
        ? List.of()
        : hosts.getOrDefault(rack, List.of()).stream().limit(MOST_HOSTS).toList();
  }

  private Map<String, List<String>> list() {
    Configuration own = new Configuration(hadoop);
    own.setBoolean(YarnConfiguration.TIMELINE_SERVICE_ENABLED, false);
    try (YarnClient client = YarnClient.createYarnClient()) {
      client.init(own);
      client.start();
      return client.getNodeReports(NodeState.RUNNING).stream()
          .collect(
              groupingBy(
                  NodeReport::getRackName, mapping(node -> node.getNodeId().getHost(), toList())));
    } catch (IOException | YarnException | RuntimeException e) {
      Log.warn(Racks.class, "Cannot list the nodes, so requests will not wait for a rack", e);
      return Map.of();
    }
  }
}
