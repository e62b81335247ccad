package io.weft.shuffle;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.server.api.ApplicationInitializationContext;
import org.apache.hadoop.yarn.server.api.ApplicationTerminationContext;
import org.apache.hadoop.yarn.server.api.AuxiliaryService;

/**
 * The class that yarn-site.xml names, and the only one at the root of weft-shuffle-service.jar. It
 * loads {@link NodeManagerService} and Netty from a directory of that jar, so the jar changes
 * nothing else on a class path that it joins.
 */
public final class ShuffleService extends AuxiliaryService {
  private static final String DIRECTORY = "weft-shuffle/";
  private static final String SERVICE = "io.weft.shuffle.NodeManagerService";
  private static final String LOADER = "io.weft.launcher.IsolatingClassLoader";

  private final AuxiliaryService service;

  public ShuffleService() throws IOException, ReflectiveOperationException {
    super(AuxService.NAME);
    service =
        serviceLoader()
            .loadClass(SERVICE)
            .asSubclass(AuxiliaryService.class)
            .getConstructor()
            .newInstance();
  }

  private static ClassLoader serviceLoader() throws IOException, ReflectiveOperationException {
    ClassLoader own = ShuffleService.class.getClassLoader();
    URL directory = own.getResource(DIRECTORY);
    if (directory == null) {
      // The modules are on a flat class path, as in a test.
      return own;
    }
    // Even the loader's class stays off the root, where it could shadow that of a later weft.jar.
    return (ClassLoader)
        new URLClassLoader(new URL[] {directory}, null)
            .loadClass(LOADER)
            .getMethod("forService", URL.class, ClassLoader.class)
            .invoke(null, directory, AuxiliaryService.class.getClassLoader());
  }

  @Override
  public void setRecoveryPath(Path recoveryPath) {
    service.setRecoveryPath(recoveryPath);
  }

  @Override
  protected void serviceInit(Configuration configuration) {
    service.init(configuration);
  }

  @Override
  protected void serviceStart() {
    service.start();
  }

  @Override
  protected void serviceStop() {
    service.stop();
  }

  @Override
  public void initializeApplication(ApplicationInitializationContext context) {
    service.initializeApplication(context);
  }

  @Override
  public void stopApplication(ApplicationTerminationContext context) {
    service.stopApplication(context);
  }

  @Override
  public ByteBuffer getMetaData() {
    return service.getMetaData();
  }
}
