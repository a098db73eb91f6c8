package headgate.limits.internal.gradient;

/** Tells whether some figure of a call rises with the number of calls in flight at its admission. */
final class Trend {
    private double count;
    private double sumOfLevels;
    private double sumOfFigures;
    private double sumOfLevelSquares;
    private double sumOfFigureSquares;
    private double sumOfProducts;

    void add(double level, double figure) {
        count++;
        sumOfLevels += level;
        sumOfFigures += figure;
        sumOfLevelSquares += level * level;
        sumOfFigureSquares += figure * figure;
        sumOfProducts += level * figure;
    }

    /** Keeps this share of the weight of what was seen so far. */
    void fade(double kept) {
        count *= kept;
        sumOfLevels *= kept;
        sumOfFigures *= kept;
        sumOfLevelSquares *= kept;
        sumOfFigureSquares *= kept;
        sumOfProducts *= kept;
    }

    double count() {
        return count;
    }

    double meanFigure() {
        return sumOfFigures / count;
    }

    /** Whether the correlation is positive beyond chance. */
    boolean isRising() {
        double covariance = sumOfProducts - sumOfLevels * sumOfFigures / count;
        double levelSpread = spread(sumOfLevels, sumOfLevelSquares);
        double figureSpread = spread(sumOfFigures, sumOfFigureSquares);
        return covariance * Math.sqrt(count) > Latency.CONFIDENCE * levelSpread * figureSpread;
    }

    private double spread(double sum, double sumOfSquares) {
        // The floor keeps the rounding errors of constant values from passing for a trend.
        return Math.sqrt(Math.max(sumOfSquares - sum * sum / count, 1e-4 * count));
    }
}
