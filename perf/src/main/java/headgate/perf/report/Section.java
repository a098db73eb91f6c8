package headgate.perf.report;

import java.util.List;

/** One suite's part of a report. The terminal gets only its {@code summary}. */
record Section(String name, String title, List<Block> blocks, List<Block> summary) {}
