package headgate.core.call;

import static headgate.core.call.Rig.fields;
import static headgate.core.call.Rig.head;
import static headgate.core.call.Rig.pool;
import static headgate.core.call.Rig.reason;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.http.Protocol;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryTest {
    private static final long MIB = 1 << 20;
    private static final String LONG = "Content-Length: 10000000";

    @RegisterExtension
    final Rig rig = new Rig();

    private MemoryBudget start(String limit) throws Exception {
        rig.start(pool("limit: " + limit));
        MemoryBudget budget = rig.gateway.traffic().memory();
        budget.fitTo(1024 * MIB, 16 * MIB);
        return budget;
    }

    /** Long responses that nobody reads, until one is refused. */
    private List<ProxyCall> fillWithDownloads() {
        List<ProxyCall> calls = new ArrayList<>();
        Step step;
        do {
            calls.add(rig.sent("/"));
            step = calls.getLast().responded(200, Protocol.HTTP_1_1, fields(LONG));
        } while (step instanceof Step.Relay && calls.size() < 1000);
        assertThat(reason(step)).isEqualTo("memory-exhausted");
        return calls;
    }

    @ParameterizedTest
    @CsvSource({"128, 128, 0, 40", "128, 128, 4096, 24", "1024, 64, 0, 32", "32, 32, 0, 8"})
    void theBudgetFollowsTheHeapDirectMemoryAndTheFile(long heap, long direct, int routes, long expected)
            throws Exception {
        MemoryBudget budget = start("{policy: none}");
        budget.fitTo(heap * MIB, direct * MIB);
        budget.leaveRoomFor(routes);
        assertThat(budget.max()).isEqualTo(expected * MIB);
    }

    @Test
    void largeQueuedRequestsAreRefusedWhileOrdinaryOnesStillQueue() throws Exception {
        start("{policy: semaphore, max-concurrent: 1}");
        rig.sent("/");
        List<Step> steps = Stream.generate(() -> rig.open("POST", "/", "Cookie: " + "c".repeat(31_000), LONG))
                .limit(200)
                .map(call -> {
                    Step step = call.start();
                    if (step instanceof Step.Reply) {
                        call.close();
                    }
                    return step;
                })
                .toList();
        assertThat(reason(steps.getLast())).isEqualTo("memory-exhausted");
        assertThat(rig.limit().queued()).isBetween(30, 40);
        assertThat(rig.open("GET", "/").start()).isInstanceOf(Step.Wait.class);
    }

    @Test
    void slowReadersLeaveRoomForSmallResponsesAndFreeTheirsAtTheEnd() throws Exception {
        start("{policy: none}");
        List<ProxyCall> readers = fillWithDownloads();
        ProxyCall small = rig.sent("/");
        assertThat(small.responded(200, Protocol.HTTP_1_1, fields("Content-Length: 100")))
                .isInstanceOf(Step.Relay.class);
        small.deadlines().toClient().waiting(true);
        assertThat(small.deadlines().expired()).isNull();

        readers.forEach(ProxyCall::close);
        assertThat(rig.sent("/").responded(200, Protocol.HTTP_1_1, fields(LONG)))
                .isInstanceOf(Step.Relay.class);
    }

    @Test
    void aStreamCountsOnlyWhileItIsBackedUpAndIsCutWhenThereIsNoRoom() throws Exception {
        MemoryBudget budget = start("{policy: none}");
        ProxyCall events = rig.sent("/");
        long before = budget.held();
        events.responded(200, Protocol.HTTP_1_1, fields("Content-Type: text/event-stream"));
        events.deadlines().toClient().waiting(true);
        assertThat(budget.held()).isEqualTo(before + CallMemory.BACKLOG);
        events.deadlines().toClient().waiting(false);
        assertThat(budget.held()).isEqualTo(before);

        fillWithDownloads();
        assertThat(events.deadlines().expired()).isNull();
        events.deadlines().toClient().waiting(true);
        assertThat(events.deadlines().nanosLeft()).isZero();
        assertThat(events.failed(events.deadlines().expired())).isEqualTo(Step.Abort.ABORT);
        events.close();
        assertThat(rig.ended).containsExactly("200 memory-exhausted false");
    }

    @Test
    void refusalsThatNobodyReadsAreBoundedToo() throws Exception {
        MemoryBudget budget = start("{policy: none}");
        ClientConnection client = rig.connect();
        List<Step> steps = Stream.generate(() ->
                        rig.open(client, head("GET", "/" + "p".repeat(30_000))).start())
                .limit(200)
                .toList();
        assertThat(steps).hasAtLeastOneElementOfType(Step.Reply.class).endsWith(Step.Abort.ABORT);
        assertThat(budget.held()).isLessThanOrEqualTo(budget.max());
    }

    @Test
    void unfinishedHeadsCount() throws Exception {
        MemoryBudget budget = start("{policy: none}");
        ClientConnection client = rig.connect();
        assertThat(client.holdsInput(5 * MIB)).isTrue();
        assertThat(rig.connect().holdsInput(MIB)).isFalse();
        assertThat(client.holdsInput(0)).isTrue();
        assertThat(budget.held()).isEqualTo(2 * ConnectionLimit.PLAIN_BYTES);
    }

    @Test
    void connectionsGetHalfOfTheBudget() throws Exception {
        MemoryBudget budget = start("{policy: none}");
        for (int i = 1; i < budget.max() / 2 / ConnectionLimit.PLAIN_BYTES; i++) {
            rig.connect();
        }
        assertThat(rig.open("GET", "/").start()).isInstanceOf(Step.Forward.class);
        assertThat(reason(rig.open("GET", "/").start())).isEqualTo("too-many-connections");
    }

    @Test
    void idleServerConnectionsGetTheDescriptorsThatClientsLeave() throws Exception {
        start("{policy: none}");
        ConnectionLimit connections = rig.gateway.connections();
        connections.fitTo(448);
        assertThat(connections.idleAllowed()).isEqualTo(200);
        Stream.generate(rig::connect)
                .limit(140)
                .forEach(client -> assertThat(client).isNotNull());
        assertThat(connections.idleAllowed()).isEqualTo(120);
    }
}
