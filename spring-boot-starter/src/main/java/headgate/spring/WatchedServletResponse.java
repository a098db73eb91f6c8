package headgate.spring;

import headgate.limits.CallTimer;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.DisconnectedClientHelper;

/** Reports a response's head and pieces, and the end of an asynchronous one. */
final class WatchedServletResponse extends HttpServletResponseWrapper implements AsyncListener {
    private final LimitedRequest limited;

    WatchedServletResponse(HttpServletResponse response, LimitedRequest limited) {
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
            limited.failed(SC_INTERNAL_SERVER_ERROR);
        }
    }

    @Override
    public void flushBuffer() throws IOException {
        answered();
        super.flushBuffer();
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        CallTimer timer = limited.timer();
        return timer == null ? super.getOutputStream() : new Body(super.getOutputStream(), timer);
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

    /** A write or a flush may wait for the client, so neither is the application's time. */
    private final class Body extends ServletOutputStream {
        private interface Write {
            void run() throws IOException;
        }

        private final ServletOutputStream out;
        private final CallTimer timer;

        Body(ServletOutputStream out, CallTimer timer) {
            this.out = out;
            this.timer = timer;
        }

        private void untimed(Write write) throws IOException {
            timer.pause(true);
            try {
                write.run();
            } finally {
                timer.pause(false);
            }
        }

        @Override
        public void write(int oneByte) throws IOException {
            untimed(() -> out.write(oneByte));
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            timer.received();
            untimed(() -> out.write(bytes, offset, length));
        }

        @Override
        public void flush() throws IOException {
            answered();
            untimed(out::flush);
        }

        @Override
        public void close() throws IOException {
            untimed(out::close);
        }

        @Override
        public boolean isReady() {
            return out.isReady();
        }

        @Override
        public void setWriteListener(WriteListener listener) {
            out.setWriteListener(listener);
        }
    }
}
