package io.acesim.planner;

import io.acesim.report.Page;
import io.acesim.report.Report;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What a planner found, which it fills in as it goes. */
public final class Plan {
  /** One decision, and the trial that holds it and all those before it. */
  public record Step(String description, Trial trial) {}

  private final List<Step> steps = new ArrayList<>();
  private final List<Report.Section> sections = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final Map<String, Object> data = new LinkedHashMap<>();
  private final List<UnaryOperator<Page>> drawings = new ArrayList<>();
  private boolean inputUsable = true;
  private boolean replacesInput;
  private boolean hasBaseline = true;
  private boolean keepsModel;

  /** The last step's trial is the plan. With no step, the input stays as it is. */
  public Plan step(String description, Trial trial) {
    steps.add(new Step(description, trial));
    return this;
  }

  /** A part of the report. Its paragraphs and tables are also printed. */
  public Plan section(Report.Section section) {
    sections.add(section);
    return this;
  }

  /** Something skipped or approximated, for standard error and the report. */
  public Plan note(String text) {
    notes.add(text);
    return this;
  }

  /**
   * Plain data for the JSON's {@code details}, which the page has as {@code acesim.data.details}.
   */
  public Plan detail(String key, Object value) {
    data.put(key, value);
    return this;
  }

  /** Adds to the report a script that ships beside {@code owner}. */
  public Plan script(Class<?> owner, String name) {
    drawings.add(page -> page.script(owner, name));
    return this;
  }

  /** Says why the input cannot really run, so that the plan stands even if it is slower. */
  public Plan inputUnusable(String reason) {
    inputUsable = false;
    return replacingInput(reason);
  }

  /** The same for an input that is not timed at all. The plan must then have a step. */
  public Plan withoutBaseline(String reason) {
    hasBaseline = false;
    return inputUnusable(reason);
  }

  /** Says why the plan stands even if it is slower than the input. */
  public Plan replacingInput(String reason) {
    replacesInput = true;
    return note(reason);
  }

  /** Its candidates' settings give their graphs, so it is saved as a model, and not as a graph. */
  public Plan keepingModel() {
    keepsModel = true;
    return this;
  }

  public List<Step> steps() {
    return Collections.unmodifiableList(steps);
  }

  List<Report.Section> sections() {
    return sections;
  }

  List<String> notes() {
    return notes;
  }

  Map<String, Object> details() {
    return data;
  }

  boolean inputUsable() {
    return inputUsable;
  }

  boolean replacesInput() {
    return replacesInput;
  }

  boolean hasBaseline() {
    return hasBaseline;
  }

  boolean keepsModel() {
    return keepsModel;
  }

  Page drawOn(Page page) {
    for (UnaryOperator<Page> drawing : drawings) {
      page = drawing.apply(page);
    }
    return page;
  }
}
