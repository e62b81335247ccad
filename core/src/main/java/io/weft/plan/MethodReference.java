package io.weft.plan;

import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * A method reference in a serialized function. Where a class uses one reference for several types,
 * as {@code Objects::nonNull} on strings and on numbers, javac has each use read back as the first,
 * which then fails on a cast (JDK-8154236).
 *
 * @param function written as a {@link SerializedLambda}, and read back as a function
 * @param type the descriptor of the types that the program used it with
 */
record MethodReference(Object function, String type) implements Serializable {
  static boolean isOne(SerializedLambda lambda) {
    return !lambda.getImplMethodName().startsWith("lambda$");
  }

  /**
   * Returns the function that was read back or, if that has other types, one that casts nothing.
   */
  Object resolve() throws ReflectiveOperationException {
    Method writeReplace = function.getClass().getDeclaredMethod("writeReplace");
    writeReplace.setAccessible(true);
    SerializedLambda read = (SerializedLambda) writeReplace.invoke(function);
    if (parameters(read.getInstantiatedMethodType()).equals(parameters(type))) {
      return function;
    }
    Object[] captured = new Object[read.getCapturedArgCount()];
    Arrays.setAll(captured, read::getCapturedArg);
    return MethodHandleProxies.asInterfaceInstance(
        load(read.getFunctionalInterfaceClass()),
        MethodHandles.insertArguments(target(read), 0, captured));
  }

  private MethodHandle target(SerializedLambda read) throws ReflectiveOperationException {
    MethodHandles.Lookup lookup =
        MethodHandles.privateLookupIn(load(read.getCapturingClass()), MethodHandles.lookup());
    Class<?> owner = load(read.getImplClass());
    MethodType signature =
        MethodType.fromMethodDescriptorString(
            read.getImplMethodSignature(), function.getClass().getClassLoader());
    return switch (read.getImplMethodKind()) {
      case MethodHandleInfo.REF_invokeStatic ->
          lookup.findStatic(owner, read.getImplMethodName(), signature);
      case MethodHandleInfo.REF_newInvokeSpecial -> lookup.findConstructor(owner, signature);
      default -> lookup.findVirtual(owner, read.getImplMethodName(), signature);
    };
  }

  private Class<?> load(String internalName) throws ClassNotFoundException {
    return Class.forName(
        internalName.replace('/', '.'), false, function.getClass().getClassLoader());
  }

  private static String parameters(String descriptor) {
    return descriptor.substring(0, descriptor.indexOf(')'));
  }
}
