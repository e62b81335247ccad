package io.weft.yarn;

import io.weft.scheduler.Place;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;

/**
 * The containers that are asked for and not yet granted, each under its executor's id.
 *
 * <p>A request names only its hosts at first, then the other hosts of their racks too, and then
 * takes any node. The CapacityScheduler cannot be left to do that. If a request for one container
 * may be relaxed, it goes to any node after one missed offer. If it may not, no offer counts as
 * missed, and so the wait for a rack that it names never ends.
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
  private final Function<String, List<String>> hostsOfRack;
  private final Consumer<ContainerRequest> add;
  private final Consumer<ContainerRequest> remove;

  /** A node is offered once per heartbeat, so each step of a request lasts a little longer. */
  Requests(
      Resource size,
      long nodeHeartbeatMillis,
      Function<String, List<String>> hostsOfRack,
      Consumer<ContainerRequest> add,
      Consumer<ContainerRequest> remove) {
    this.size = size;
    this.patienceMillis = nodeHeartbeatMillis + 500;
    this.hostsOfRack = hostsOfRack;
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
        List<Place> nearby =
            request.reach() == Reach.HOSTS ? withNeighbours(request.places()) : request.places();
        Reach wider = nearby.size() > request.places().size() ? Reach.RACKS : Reach.ANYWHERE;
        ask(entry.getKey(), nearby, wider, request.askedAt(), now);
      }
    }
  }

  /** Returns when the oldest request was made. */
  OptionalLong oldest() {
    return pending.values().stream().mapToLong(Pending::askedAt).min();
  }

  private List<Place> withNeighbours(List<Place> places) {
    Stream<Place> neighbours =
        places.stream()
            .map(Place::rack)
            .flatMap(rack -> hostsOfRack.apply(rack).stream().map(host -> new Place(host, rack)));
    return Stream.concat(places.stream(), neighbours).distinct().toList();
  }

  private void ask(int executor, List<Place> places, Reach reach, long askedAt, long now) {
    ContainerRequest ask =
        ContainerRequest.newBuilder()
            .allocationRequestId(executor)
            .capability(size)
            .priority(Priority.newInstance(1))
            .nodes(places.stream().map(Place::host).distinct().toArray(String[]::new))
            .relaxLocality(reach == Reach.ANYWHERE)
            .build();
    pending.put(executor, new Pending(places, reach, askedAt, now, ask));
    add.accept(ask);
  }
}
