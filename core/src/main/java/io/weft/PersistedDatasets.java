package io.weft;

import io.weft.plan.Engine;
import io.weft.plan.Node;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/** The datasets of a context that are persisted, for as long as the program refers to them. */
final class PersistedDatasets {
  private final Engine engine;
  private final Set<Node> nodes = Collections.newSetFromMap(new WeakHashMap<>());

  PersistedDatasets(Engine engine) {
    this.engine = engine;
  }

  synchronized void persist(Node node, StorageLevel level) {
    StorageLevel present = node.storageLevel();
    if (present == StorageLevel.NONE && level != present) {
      node.storeAt(level);
      nodes.add(node);
    } else if (level != present && !(level.useMemory() && present.useMemory())) {
      throw new UnsupportedOperationException(
          "%s is persisted at %s. Unpersist it first.".formatted(Lineage.name(node), present));
    }
  }

  synchronized void unpersist(Node node) {
    node.storeAt(StorageLevel.NONE).ifPresent(engine::release);
    nodes.remove(node);
  }

  synchronized List<Node> all() {
    return List.copyOf(nodes);
  }
}
