package io.weft.plan;

import org.jspecify.annotations.Nullable;

/** Names and cancels the jobs of one context. */
public interface JobControl {
  /** Puts the later jobs of this thread, and of threads that it starts, in a group or in none. */
  void setGroup(@Nullable String group);

  /** Sets what the names of those jobs begin with. */
  void setDescription(@Nullable String description);

  void cancelGroup(String group);

  void cancelAll();
}
