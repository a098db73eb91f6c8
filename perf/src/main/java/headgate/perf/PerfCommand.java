package headgate.perf;

import picocli.CommandLine.Command;

/** Measures the engines and policies on this machine. */
@Command(name = "perf", description = "Measures the engines and policies on this machine.")
public final class PerfCommand {}
