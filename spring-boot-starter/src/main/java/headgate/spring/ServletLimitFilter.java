package headgate.spring;

import headgate.limits.Priority;
import headgate.limits.Refusal;
import headgate.limits.Ticket;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.RequestPath;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.DisconnectedClientHelper;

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
        Response watched = new Response(response, limited);
        boolean goesOn = false;
        try {
            Refusal refusal = await(limited);
            if (refusal != null) {
                response.setStatus(RefusalResponse.STATUS.value());
                byte[] body = RefusalResponse.prepare(refusal, response::setHeader);
                response.getOutputStream().write(body);
                return;
            }
            chain.doFilter(request, watched);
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

    /** Reports the head of a response that is flushed before its end, and the end of an asynchronous one. */
    private static final class Response extends HttpServletResponseWrapper implements AsyncListener {
        private final LimitedRequest limited;

        Response(HttpServletResponse response, LimitedRequest limited) {
            super(response);
            this.limited = limited;
        }

        void answered() {
            limited.answered(getStatus(), getContentType());
        }

        void failed(@Nullable Throwable failure) {
            if (failure != null && DisconnectedClientHelper.isClientDisconnectedException(failure)) {
                limited.end(true);
            } else {
                limited.answered(SC_INTERNAL_SERVER_ERROR, null);
            }
        }

        @Override
        public void flushBuffer() throws IOException {
            answered();
            super.flushBuffer();
        }

        @Override
        public void onComplete(AsyncEvent event) {
            try {
                answered();
            } finally {
                limited.end(false);
            }
        }

        @Override
        public void onTimeout(AsyncEvent event) {
            limited.timedOut();
        }

        @Override
        public void onError(AsyncEvent event) {
            failed(event.getThrowable());
        }

        /** A container forgets its listeners when a request turns asynchronous again. */
        @Override
        public void onStartAsync(AsyncEvent event) {
            event.getAsyncContext().addListener(this);
        }
    }
}
