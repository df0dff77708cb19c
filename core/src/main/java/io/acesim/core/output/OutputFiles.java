package io.acesim.core.output;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import io.acesim.core.InputException;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Files of one folder that are written together. A command claims them before it simulates, and is
 * refused if that would lose a file. What is there stays whole until all of them are ready.
 *
 * <pre>{@code
 * OutputFiles files = OutputFiles.results(folder, List.of("result.json"), protection);
 * Result result = scenario.run();
 * files.write(Map.of("result.json", Content.of(result.toJson(folder))));
 * }</pre>
 */
public final class OutputFiles implements AutoCloseable {
  private static final Pattern PARTIAL = Pattern.compile("\\..+\\.acesim-(\\d{1,18})");
  private static final int NAMES_SHOWN = 7;

  private enum Kind {
    RESULTS,
    SINGLE,
    NEW
  }

  private final Path folder;
  private final List<String> names;
  private final Kind kind;
  private final boolean force;
  private final Set<Path> inputs = new LinkedHashSet<>();
  private boolean inputClaimed;
  private final Set<String> staged = new LinkedHashSet<>();

  private OutputFiles(Path folder, List<String> names, Kind kind, Protection protection) {
    this.folder = folder;
    this.names = List.copyOf(names);
    this.kind = kind;
    force = protection.force();
    try {
      // Until the folder exists, a path that passes through it and ".." leads nowhere.
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.delete(Files.createTempFile(folder, ".probe", ".tmp"));
    } catch (IOException e) {
      throw Origin.of(folder)
          .error("the output folder cannot be written: " + TextFiles.reason(e) + ".");
    }
    if (!existing(names).isEmpty()) {
      inputs.addAll(protection.inputs().get());
    }
    requireReplaceable();
  }

  /**
   * Claims a set of results. It replaces acesim's own earlier set unless that has been edited, and
   * removes what of that set it does not replace.
   */
  public static OutputFiles results(Path folder, List<String> names, Protection protection) {
    return new OutputFiles(folder, names, Kind.RESULTS, protection);
  }

  /** Claims one file, which may replace one in a format of acesim's results. */
  public static OutputFiles single(Path file, Protection protection) {
    return new OutputFiles(folderOf(file), List.of(nameOf(file)), Kind.SINGLE, protection);
  }

  /** Claims files in one folder that users go on to edit, so that replacing any takes force. */
  public static OutputFiles fresh(Collection<Path> files, Protection protection) {
    List<String> names = files.stream().map(OutputFiles::nameOf).toList();
    return new OutputFiles(folderOf(files.iterator().next()), names, Kind.NEW, protection);
  }

  /** Replaces a file in one step, whatever it holds. For callers that own it, not for commands. */
  public static void replace(Path file, Content content) {
    fresh(List.of(file), new Protection(true, List::of)).write(Map.of(nameOf(file), content));
  }

  /** The same for text. */
  public static void replace(Path file, String text) {
    replace(file, Content.of(text));
  }

  /** The name under which a claimed file is written. */
  public static String nameOf(Path file) {
    if (file.getFileName() == null || Files.isDirectory(file)) {
      throw Origin.of(file).error("is a folder. Name a file in it.");
    }
    return file.getFileName().toString();
  }

  public Path folder() {
    return folder;
  }

  /** Adds an input that was met after the claim, and refuses if it is among the claimed files. */
  public synchronized void protect(Path input) {
    if (inputs.add(input) || inputClaimed) {
      // A caller may set a refusal aside, as validate does a row's, so it is repeated.
      inputClaimed = true;
      requireNoInput();
      inputClaimed = false;
    }
  }

  /** Writes all of these claimed files, or none. */
  public void write(Map<String, Content> contents) {
    try (OutputFiles files = this) {
      contents.forEach(files::stage);
      files.commit();
    }
  }

  /** Writes a claimed file under a hidden name, until {@link #commit} or {@link #close}. */
  public void stage(String name, Content content) {
    if (!names.contains(name)) {
      throw new IllegalArgumentException(name + " was not claimed");
    }
    staged.add(name);
    try {
      writePartial(name, content);
    } catch (IOException e) {
      throw failure(folder.resolve(name), e);
    }
  }

  /** Puts the staged files in place. */
  public void commit() {
    // A long run leaves time to save something here.
    requireReplaceable();
    try {
      var stale = new ArrayList<String>();
      if (kind == Kind.RESULTS) {
        var manifest = new Manifest(folder);
        for (String name : existing(ResultFormats.superseded(folder, staged))) {
          if (isOwn(name, manifest) && !isInput(name)) {
            stale.add(name);
            manifest.remove(name);
          }
        }
        for (String name : staged) {
          manifest.put(name, Manifest.checksumOf(partial(name)));
        }
        staged.add(Manifest.NAME);
        writePartial(Manifest.NAME, manifest.content());
      }
      for (String name : staged) {
        Files.move(partial(name), folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
      }
      staged.clear();
      for (String name : stale) {
        Files.deleteIfExists(folder.resolve(name));
      }
      if (kind == Kind.RESULTS) {
        removeAbandoned();
      }
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  /** Removes the claimed files that are acesim's own, with nothing in their place. */
  public void withdraw() {
    try {
      var manifest = new Manifest(folder);
      for (String name : existing(names)) {
        if (isOwn(name, manifest) && !isInput(name)) {
          Files.deleteIfExists(folder.resolve(name));
        }
      }
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  /** Discards what is staged and not committed. */
  @Override
  public void close() {
    try {
      for (String name : staged) {
        Files.deleteIfExists(partial(name));
      }
      staged.clear();
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  private void requireNoInput() {
    try {
      for (String name : names) {
        if (isInput(name)) {
          throw Origin.of(folder.resolve(name))
              .error("the results would replace this input. Write them elsewhere.");
        }
      }
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  private void requireReplaceable() {
    requireNoInput();
    var others = new ArrayList<Path>();
    try {
      var manifest = new Manifest(folder);
      for (String name : existing(names)) {
        Path file = folder.resolve(name);
        if (!Files.isRegularFile(file) && !Files.isSymbolicLink(file) && Files.exists(file)) {
          throw Origin.of(file).error("is in the way, and is not a file. Write elsewhere.");
        } else if (!force && !isOwn(name, manifest)) {
          others.add(file);
        }
      }
    } catch (IOException e) {
      throw failure(folder, e);
    }
    // Another process may have withdrawn them meanwhile.
    others.removeIf(file -> !Files.exists(file, NOFOLLOW_LINKS));
    if (!others.isEmpty()) {
      throw new InputException(refusal(others));
    }
  }

  private String refusal(List<Path> files) {
    String listed =
        files.stream().limit(NAMES_SHOWN).map(Path::toString).collect(Collectors.joining(", "))
            + (files.size() > NAMES_SHOWN ? ", ..." : "");
    boolean one = files.size() == 1;
    return "%s: %sexists already%s. Write elsewhere, or add --force to replace %s."
        .formatted(
            listed,
            one ? "" : "each ",
            kind == Kind.NEW ? "" : ", and acesim did not write it or it has been edited",
            one ? "it" : "them");
  }

  private boolean isInput(String name) throws IOException {
    Path file = folder.resolve(name);
    if (Files.exists(file)) {
      for (Path input : inputs) {
        if (Files.exists(input) && Files.isSameFile(file, input)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isOwn(String name, Manifest manifest) throws IOException {
    Path file = folder.resolve(name);
    if (kind == Kind.NEW || !Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      return false;
    }
    try {
      return manifest.checksum(name).isPresent()
          ? manifest.checksum(name).get().equals(Manifest.checksumOf(file))
          : ResultFormats.recognises(file);
    } catch (NoSuchFileException | AccessDeniedException e) {
      return false;
    }
  }

  private List<String> existing(List<String> candidates) {
    return candidates.stream()
        .filter(name -> Files.exists(folder.resolve(name), NOFOLLOW_LINKS))
        .toList();
  }

  private void writePartial(String name, Content content) throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(partial(name)))) {
      content.writeTo(out);
    }
  }

  private Path partial(String name) {
    return folder.resolve("." + name + ".acesim-" + ProcessHandle.current().pid());
  }

  /** Removes what killed processes had staged. */
  private void removeAbandoned() throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        Matcher partial = PARTIAL.matcher(String.valueOf(entry.getFileName()));
        if (partial.matches() && ProcessHandle.of(Long.parseLong(partial.group(1))).isEmpty()) {
          Files.deleteIfExists(entry);
        }
      }
    }
  }

  private static Path folderOf(Path file) {
    return file.getParent() == null ? Path.of("") : requireNonNull(file.getParent());
  }

  private static InputException failure(Path path, IOException e) {
    return Origin.of(path).error("cannot be written: " + TextFiles.reason(e) + ".");
  }
}
