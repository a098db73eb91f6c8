package headgate.spring;

import headgate.limits.CallTimer;
import headgate.limits.Priority;
import headgate.limits.Refusal;
import headgate.limits.Ticket;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.RequestPath;
import org.springframework.web.filter.OncePerRequestFilter;

/** Limits requests under Spring MVC. An asynchronous request keeps its permit until it completes. */
final class ServletLimitFilter extends OncePerRequestFilter implements Ordered {
    private final PathTable<NamedLimit> limits;
    private final int order;

    ServletLimitFilter(PathTable<NamedLimit> limits, int order) {
        this.limits = limits;
        this.order = order;
    }

    @Override
    public int getOrder() {
        return order;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        PathContainer path = RequestPath.parse(request.getRequestURI(), request.getContextPath())
                .pathWithinApplication();
        NamedLimit limit = limits.find(path);
        if (limit == null) {
            chain.doFilter(request, response);
            return;
        }
        LimitedRequest limited = limit.admit(new Request(request, path), Priority.NORMAL);
        WatchedServletResponse watched = new WatchedServletResponse(response, limited);
        boolean goesOn = false;
        try {
            Refusal refusal = await(limited);
            if (refusal != null) {
                response.setStatus(RefusalResponse.STATUS.value());
                byte[] body = RefusalResponse.prepare(refusal, response::setHeader);
                response.getOutputStream().write(body);
                return;
            }
            CallTimer timer = limited.timer();
            chain.doFilter(timer == null ? request : new TimedServletRequest(request, timer), watched);
            if (request.isAsyncStarted()) {
                request.getAsyncContext().addListener(watched);
                goesOn = true;
            } else {
                watched.answered();
            }
        } catch (ServletException | IOException | RuntimeException e) {
            watched.failed(e);
            throw e;
        } finally {
            if (!goesOn) {
                limited.end(false);
            }
        }
    }

    /** Blocks. Waiting asynchronously would go on in an ASYNC dispatch, which the filters after this one may skip. */
    private static @Nullable Refusal await(LimitedRequest limited) throws ServletException {
        Ticket ticket = limited.ticket();
        try {
            if (ticket != null) {
                ticket.await();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ServletException("interrupted while waiting for a permit", e);
        }
        return limited.decide();
    }

    private record Request(HttpServletRequest request, PathContainer path) implements NamedLimit.Request {
        @Override
        public String method() {
            return request.getMethod();
        }

        @Override
        public @Nullable String header(String name) {
            return request.getHeader(name);
        }

        @Override
        public String clientAddress() {
            return request.getRemoteAddr();
        }
    }
}
