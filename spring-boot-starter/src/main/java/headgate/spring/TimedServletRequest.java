package headgate.spring;

import headgate.limits.CallTimer;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.util.Collection;

/** Leaves the wait for a request's body out of its latency, so that a slow sender does not lower the limit. */
final class TimedServletRequest extends HttpServletRequestWrapper {
    private interface Read {
        int run() throws IOException;
    }

    private final CallTimer timer;

    TimedServletRequest(HttpServletRequest request, CallTimer timer) {
        super(request);
        this.timer = timer;
    }

    private int untimed(Read read) throws IOException {
        timer.pause(true);
        try {
            return read.run();
        } finally {
            timer.pause(false);
        }
    }

    /** The container reads an upload of files itself. */
    @Override
    public Collection<Part> getParts() throws IOException, ServletException {
        timer.pause(true);
        try {
            return super.getParts();
        } finally {
            timer.pause(false);
        }
    }

    @Override
    public ServletInputStream getInputStream() throws IOException {
        ServletInputStream in = super.getInputStream();
        return new ServletInputStream() {
            @Override
            public int read() throws IOException {
                return untimed(in::read);
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return untimed(() -> in.read(bytes, offset, length));
            }

            @Override
            public void close() throws IOException {
                in.close();
            }

            @Override
            public boolean isFinished() {
                return in.isFinished();
            }

            @Override
            public boolean isReady() {
                return in.isReady();
            }

            @Override
            public void setReadListener(ReadListener listener) {
                in.setReadListener(listener);
            }
        };
    }
}
