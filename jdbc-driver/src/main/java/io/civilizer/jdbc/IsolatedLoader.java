package io.civilizer.jdbc;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loads all of Civilizer and its libraries from a folder inside the one jar, where an application's
 * class loader does not look. Renaming the libraries would not do: two of them have native code.
 */
final class IsolatedLoader extends URLClassLoader {
  private static final String FOLDER = "civilizer-isolated/";

  static {
    registerAsParallelCapable();
  }

  private final ClassLoader host;

  private IsolatedLoader(ClassLoader host) throws MalformedURLException {
    super("civilizer", additions(), getPlatformClassLoader());
    this.host = host;
  }

  /** Our own loader, where the classes lie in plain jars. */
  static ClassLoader orOwn() {
    ClassLoader own = Driver.class.getClassLoader();
    try {
      return own.getResource(FOLDER + "io/civilizer/jdbc/AvaticaDriver.class") == null
          ? own
          : new IsolatedLoader(own);
    } catch (MalformedURLException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try (InputStream in = host.getResourceAsStream(FOLDER + name.replace('.', '/') + ".class")) {
      if (in == null) {
        return super.findClass(name);
      }
      byte[] code = in.readAllBytes();
      return defineClass(name, code, 0, code.length, Driver.class.getProtectionDomain());
    } catch (IOException failure) {
      throw new ClassNotFoundException(name, failure);
    }
  }

  @Override
  public @Nullable URL findResource(String name) {
    URL inside = host.getResource(FOLDER + name);
    return inside == null ? super.findResource(name) : inside;
  }

  @Override
  public Enumeration<URL> findResources(String name) throws IOException {
    List<URL> all = Collections.list(host.getResources(FOLDER + name));
    all.addAll(Collections.list(super.findResources(name)));
    return Collections.enumeration(all);
  }

  /** The jars that extend Civilizer, as with a detector. */
  private static URL[] additions() throws MalformedURLException {
    List<URL> jars = new ArrayList<>();
    for (String entry :
        System.getProperty(
                "civilizer.classpath", System.getenv().getOrDefault("CIVILIZER_CLASSPATH", ""))
            .split(File.pathSeparator, 0)) {
      if (!entry.isEmpty()) {
        jars.add(new File(entry).toURI().toURL());
      }
    }
    return jars.toArray(URL[]::new);
  }
}
