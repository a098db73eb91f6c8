package headgate.limits;

/** One instance's part of a fleet's limit at one moment. Later releases may add methods. */
public interface FleetStatus {
    /** Whether the store answers. If not, the instance runs on its fallback limit. */
    boolean connected();

    /** Permits that this instance has on lease. */
    int leased();

    /** The limit of the whole fleet. */
    int fleetLimit();

    /** This instance's limit while the store is away. */
    int fallback();

    /** Instances that held or wanted permits when the store last answered. */
    int members();
}
