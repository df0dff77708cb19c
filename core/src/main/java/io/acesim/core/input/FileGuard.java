package io.acesim.core.input;

import java.nio.file.Path;

/**
 * Sees, and may refuse, every file that an input names or that is opened for it. Whatever opens an
 * input takes one. It may be called from any thread.
 */
@FunctionalInterface
public interface FileGuard {
  /** For an entry point whose caller may read any file. */
  FileGuard ANY_FILE = file -> {};

  /** That of a value which was given no guard, so that forgetting one lets no file through. */
  FileGuard MISSING =
      file -> {
        throw new IllegalStateException("a value without a guard named the file " + file);
      };

  /** Refuses a file by throwing an input error. */
  void check(Path file);

  /** One that asks this, and then {@code next}. */
  default FileGuard and(FileGuard next) {
    return file -> {
      check(file);
      next.check(file);
    };
  }
}
