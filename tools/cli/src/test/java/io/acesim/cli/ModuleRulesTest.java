package io.acesim.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaFieldAccess;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaStaticInitializer;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.acesim.core.extension.Context;
import io.acesim.core.input.FileGuard;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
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
          Map.entry("sweep", List.of("planner")),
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

  /** A reader is handed its guard, and the server has none but its allowlist. */
  @Test
  void onlyEntryPointsReadWithoutAGuard() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..cli..", "..benchmarks..", "..fuzz..")
        .and()
        .haveNameNotMatching(
            ".*\\.(Context|Scenario|Sweep|ParaGraph|Translator|Testbed|Table|PriorEvaluation|FileGuard)")
        .should()
        .accessField(FileGuard.class, "ANY_FILE")
        .check(SOURCE);
    noClasses()
        .that()
        .resideInAPackage("..telemetry..")
        .should()
        .accessTargetWhere(
            describe(
                "an entry point that reads any file",
                access ->
                    access
                        .getTarget()
                        .getFullName()
                        .matches(
                            ".*\\.((Scenario|Sweep)\\.(load|parse)|(ParaGraph|Translator)\\.read)\\(.*")))
        .check(SOURCE);
  }

  @Test
  void readersOpenFilesOnlyThroughAGuard() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "..workloads..", "..aceengine..", "..simulator..", "..planner..", "..validation..")
        .and()
        .doNotHaveSimpleName("WorkloadFile")
        .should()
        .accessTargetWhere(
            describe(
                "a way to open a file",
                access ->
                    access
                        .getTarget()
                        .getFullName()
                        .matches(
                            "java\\.(nio\\.file\\.Files\\.(read|lines|new(Input|BufferedReader|Byte))|nio\\.channels\\.FileChannel\\.open|io\\.(FileInputStream|FileReader|RandomAccessFile)\\.).*")))
        .check(SOURCE);
  }

  /** What simulations share belongs in a {@code Context}. */
  @Test
  void noStaticFieldChanges() throws IllegalAccessException {
    var changing = new ArrayList<String>();
    for (JavaClass type : SOURCE.that(resideOutsideOfPackages("..benchmarks..", "..fuzz.."))) {
      for (JavaField field : type.getFields()) {
        if (field.getModifiers().contains(JavaModifier.STATIC) && holdsState(field)) {
          changing.add(type.getSimpleName() + "." + field.getName());
        }
      }
    }
    // The second only puts off parsing the bundled files, for a quick start.
    assertThat(changing).containsExactlyInAnyOrder("Context.DEFAULT", "Bundle.PARSED");
  }

  private static boolean holdsState(JavaField declared) throws IllegalAccessException {
    Field field = declared.reflect();
    field.setAccessible(true);
    Object value = field.get(null);
    return !Modifier.isFinal(field.getModifiers())
        || value instanceof Context
        || value instanceof ThreadLocal
        || value instanceof RandomGenerator
        || value instanceof Appendable
        || value.getClass().getName().startsWith("java.util.concurrent.")
        || (!value.getClass().getName().matches(".*(Immutable|Unmodifiable).*")
            && declared.getAccessesToSelf().stream().anyMatch(ModuleRulesTest::isChangedLater));
  }

  /** Whether a collection is changed on this line, other than while its class is initialised. */
  private static boolean isChangedLater(JavaFieldAccess access) {
    JavaCodeUnit code = access.getOrigin();
    boolean initialises =
        code instanceof JavaStaticInitializer
            || (!code.getCallsOfSelf().isEmpty()
                && code.getCallsOfSelf().stream()
                    .allMatch(call -> call.getOrigin() instanceof JavaStaticInitializer));
    return !initialises
        && code.getMethodCallsFromSelf().stream()
            .anyMatch(
                call ->
                    call.getLineNumber() == access.getLineNumber()
                        && call.getTargetOwner().equals(access.getTarget().getRawType())
                        && call.getTargetOwner().getPackageName().equals("java.util")
                        && call.getName().matches("(put|add|compute|merge|remove|clear|set).*"));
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
