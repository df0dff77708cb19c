package io.acesim.workloads.format;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** What a reader assumed or approximated: each note once, with a count and a few names. */
public final class ReaderNotes {
  private static final int NAMED = 5;

  private final Map<String, Map<String, Long>> countsByNote = new LinkedHashMap<>();

  /** Counts one case of {@code note}, a sentence without its full stop. */
  public void count(String note, String subject) {
    countsByNote
        .computeIfAbsent(note, unused -> new LinkedHashMap<>())
        .merge(subject, 1L, Long::sum);
  }

  public List<String> notes() {
    var notes = new ArrayList<String>();
    countsByNote.forEach(
        (note, counts) -> {
          var names = new StringJoiner(", ", note + ": ", ".");
          counts.entrySet().stream()
              .limit(NAMED)
              .forEach(
                  each ->
                      names.add(
                          each.getKey()
                              + (each.getValue() > 1 ? " (" + each.getValue() + " times)" : "")));
          if (counts.size() > NAMED) {
            long rest = counts.values().stream().skip(NAMED).mapToLong(Long::longValue).sum();
            names.add("and " + rest + " more");
          }
          notes.add(names.toString());
        });
    return notes;
  }
}
