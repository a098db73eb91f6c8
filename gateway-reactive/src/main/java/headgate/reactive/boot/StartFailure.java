package headgate.reactive.boot;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.NestedExceptionUtils;

/** Why the application cannot start, one mistake a line. */
public final class StartFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final List<String> errors;

    StartFailure(List<String> errors) {
        super(String.join("\n", errors));
        this.errors = List.copyOf(errors);
    }

    /** The mistakes behind anything that Spring throws at its start. */
    public static List<String> explain(Throwable thrown) {
        String where = "";
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof StartFailure own) {
                return own.errors;
            } else if (cause instanceof BindException unbound) {
                where = line(unbound.getOrigin()) + unbound.getName() + ": ";
            } else if (cause instanceof BeanCreationException bean) {
                where = "bean " + bean.getBeanName() + ": ";
            }
        }
        Throwable root = NestedExceptionUtils.getMostSpecificCause(thrown);
        boolean namesClass = root instanceof ClassNotFoundException || root instanceof LinkageError;
        String reason = namesClass || root.getMessage() == null ? root.toString() : root.getMessage();
        return List.of(where + reason.strip().replaceAll("\\s+", " "));
    }

    static String line(@Nullable Origin origin) {
        for (Origin each = origin; each != null; each = each.getParent()) {
            if (each instanceof PropertySourceOrigin property) {
                return line(property.getOrigin());
            } else if (each instanceof TextResourceOrigin text && text.getLocation() != null) {
                return "line " + (text.getLocation().getLine() + 1) + ": ";
            }
        }
        return "";
    }
}
