package headgate.loom;

import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import io.undertow.util.HeaderMap;
import io.undertow.util.HeaderValues;

/** Field lines that Undertow has parsed. */
record HeaderMapFields(HeaderMap map) implements Fields {
    @Override
    public void forEach(FieldSink sink) {
        for (long at = map.fastIterateNonEmpty(); at != -1; at = map.fiNextNonEmpty(at)) {
            HeaderValues values = map.fiCurrent(at);
            String name = values.getHeaderName().toString();
            for (int i = 0; i < values.size(); i++) {
                sink.add(name, values.get(i));
            }
        }
    }
}
