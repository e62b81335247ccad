package io.weft.protocol;

import java.util.List;

/** A message from an executor. */
public sealed interface ToMaster {
  /** The first message on an executor's connection. */
  record Register(int executor, BlockHost blocks) implements ToMaster {}

  /** Tasks have ended. */
  record Reports(List<TaskReport> reports) implements ToMaster {}
}
