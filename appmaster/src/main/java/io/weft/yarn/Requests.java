package io.weft.yarn;

import io.weft.scheduler.Place;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;

/**
 * The containers that are asked for and not yet granted, each under its executor's id.
 *
 * <p>A request names only its hosts at first, then their racks too, and then takes any node. YARN
 * could relax it by itself, but the CapacityScheduler's patience depends on the number of
 * containers in a request: for a single one it gives up on locality after one missed offer.
 */
final class Requests {
  private enum Reach {
    HOSTS,
    RACKS,
    ANYWHERE
  }

  private record Pending(
      List<Place> places, Reach reach, long askedAt, long widenedAt, ContainerRequest ask) {}

  private final Map<Integer, Pending> pending = new LinkedHashMap<>();
  private final Resource size;
  private final long patienceMillis;
  private final Consumer<ContainerRequest> add;
  private final Consumer<ContainerRequest> remove;

  /** A node is offered once per heartbeat, so each step of a request lasts a little longer. */
  Requests(
      Resource size,
      long nodeHeartbeatMillis,
      Consumer<ContainerRequest> add,
      Consumer<ContainerRequest> remove) {
    this.size = size;
    this.patienceMillis = nodeHeartbeatMillis + 500;
    this.add = add;
    this.remove = remove;
  }

  void add(int executor, List<Place> places, long now) {
    ask(executor, places, places.isEmpty() ? Reach.ANYWHERE : Reach.HOSTS, now, now);
  }

  /** Takes back a request, whether it was granted or is no longer wanted. */
  void remove(int executor) {
    Pending request = pending.remove(executor);
    if (request != null) {
      remove.accept(request.ask());
    }
  }

  /** Lets those requests reach further that have waited long enough. */
  void widen(long now) {
    for (Map.Entry<Integer, Pending> entry : new LinkedHashMap<>(pending).entrySet()) {
      Pending request = entry.getValue();
      if (request.reach() != Reach.ANYWHERE && now - request.widenedAt() >= patienceMillis) {
        remove.accept(request.ask());
        Reach wider = request.reach() == Reach.HOSTS ? Reach.RACKS : Reach.ANYWHERE;
        ask(entry.getKey(), request.places(), wider, request.askedAt(), now);
      }
    }
  }

  /** Returns when the oldest request was made. */
  OptionalLong oldest() {
    return pending.values().stream().mapToLong(Pending::askedAt).min();
  }

  private void ask(int executor, List<Place> places, Reach reach, long askedAt, long now) {
    ContainerRequest ask =
        ContainerRequest.newBuilder()
            .allocationRequestId(executor)
            .capability(size)
            .priority(Priority.newInstance(1))
            .nodes(places.stream().map(Place::host).distinct().toArray(String[]::new))
            .racks(
                reach == Reach.HOSTS
                    ? null
                    : places.stream().map(Place::rack).distinct().toArray(String[]::new))
            .relaxLocality(reach == Reach.ANYWHERE)
            .build();
    pending.put(executor, new Pending(places, reach, askedAt, now, ask));
    add.accept(ask);
  }
}
