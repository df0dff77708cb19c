package io.acesim.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A module may use those named beside it, and what they use. */
class ModuleRulesTest {
  private static final Map<String, List<String>> USES =
      Map.ofEntries(
          Map.entry("core", List.of()),
          Map.entry("memory", List.of("core")),
          Map.entry("noc", List.of("core")),
          Map.entry("aceengine", List.of("core")),
          Map.entry("workloads", List.of("core")),
          Map.entry("simulator", List.of("memory", "noc", "aceengine", "workloads")),
          Map.entry("report", List.of("core")),
          Map.entry("validation", List.of("simulator")),
          Map.entry("sweep", List.of("simulator", "report")),
          Map.entry("planner", List.of("simulator", "report")),
          Map.entry("telemetry", List.of("sweep", "planner")),
          Map.entry("cli", List.of("telemetry", "validation")),
          // These are on the class path only where all modules are compiled together.
          Map.entry("benchmarks", List.of("telemetry", "validation")),
          Map.entry("fuzz", List.of("validation", "sweep", "planner")),
          Map.entry("sweepspark", List.of("sweep")));

  /** Tests are left out, since a package's test may drive it through those above it. */
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/test-classes/"))
          .importPackages("io.acesim");

  private static Stream<String> reach(String module) {
    return Stream.concat(
        Stream.of(module), USES.get(module).stream().flatMap(ModuleRulesTest::reach));
  }

  @Test
  void everyClassBelongsToAKnownModule() {
    assertThat(SOURCE.stream().map(each -> each.getPackageName().split("\\.", -1)[2]).distinct())
        .contains("core", "simulator", "cli")
        .isSubsetOf(USES.keySet());
  }

  @Test
  void modulesUseOnlyWhatIsBeneathThem() {
    for (String module : USES.keySet()) {
      Set<String> allowed = reach(module).collect(Collectors.toSet());
      String[] forbidden =
          USES.keySet().stream()
              .filter(other -> !allowed.contains(other))
              .map(other -> "io.acesim." + other + "..")
              .toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage("io.acesim." + module + "..")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(forbidden)
          .allowEmptyShould(true)
          .check(SOURCE);
    }
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("io.acesim.(**)").should().beFreeOfCycles().check(SOURCE);
  }

  @Test
  void neitherFidelityUsesTheOther() {
    forbid("simulator.cycle", "simulator.flow");
    forbid("simulator.flow", "simulator.cycle");
  }

  @Test
  void theRunnerKnowsNeitherFidelity() {
    for (String shared : List.of("simulator.run", "simulator.placement", "simulator.machine")) {
      forbid(shared, "simulator.flow");
      forbid(shared, "simulator.cycle");
    }
  }

  @Test
  void readingAScenarioRunsNoSimulation() {
    forbid("simulator.scenario", "simulator.flow");
    forbid("simulator.scenario", "simulator.cycle");
  }

  private static void forbid(String user, String used) {
    noClasses()
        .that()
        .resideInAPackage("io.acesim." + user + "..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.acesim." + used + "..")
        .check(SOURCE);
  }
}
