package io.weft.master;

import io.weft.config.Config;
import io.weft.plan.Engine;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Gives each {@link io.weft.WeftContext} its engine. */
public final class Engines implements Engine.Provider {
  private static volatile @Nullable Master installed;

  /** Makes every context that this JVM creates from now on use {@code master}. */
  public static void install(Master master) {
    installed = master;
  }

  @Override
  public Engine connect() {
    Master master = installed;
    return master != null ? new Session(master, false) : local(new Config(Map.of()));
  }

  @Override
  public Engine local(Config config) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return new Session(Master.local(config, new Configuration(), loader), true);
  }
}
