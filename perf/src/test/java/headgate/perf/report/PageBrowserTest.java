package headgate.perf.report;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.perf.results.ResultsFile;
import headgate.perf.rig.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Runs under {@code -Pbrowser}, with chromium and chromedriver on the PATH. */
class PageBrowserTest {
    /** The text of every cell or legend that leaves the page or its own box, and so is cut off or overlaps another. */
    private static final String CUT_OFF = """
            return [...document.querySelectorAll('.scroll th, .scroll td, .u-legend, canvas, pre')]
              .filter(it => it.getBoundingClientRect().right > it.closest('section, article').getBoundingClientRect().right + 1
                || it.getBoundingClientRect().right > innerWidth || it.scrollWidth > it.clientWidth + 1)
              .map(it => it.tagName + ' ' + it.textContent)""";

    private static ChromeDriver browser;
    private static Path page;

    @BeforeAll
    static void drawAndStartBrowser(@TempDir Path folder) throws IOException {
        page = new Report(ResultsFile.read(Path.of("src/test/resources/results-format-1.json"))).writeTo(folder);
        ChromeOptions options = new ChromeOptions()
                .setBinary(Programs.onPath("chromium").orElseThrow().toFile())
                .addArguments("--headless", "--disable-background-networking", "--disable-component-update");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        ChromeDriverService driver = new ChromeDriverService.Builder()
                .usingDriverExecutable(
                        Programs.onPath("chromedriver").orElseThrow().toFile())
                .build();
        browser = new ChromeDriver(driver, options);
    }

    @AfterAll
    static void stopBrowser() {
        browser.quit();
    }

    @ParameterizedTest
    @ValueSource(ints = {360, 760, 1280})
    void nothingIsCutOffOnAScreen(int width) {
        open("screen", width);

        assertThat((List<?>) browser.executeScript(CUT_OFF)).isEmpty();
    }

    @Test
    void paperHasEveryColumnEveryFoldedTableAndTheLegendsColours() {
        open("print", 680);
        browser.executeScript("dispatchEvent(new Event('beforeprint'))");

        assertThat((List<?>) browser.executeScript(CUT_OFF)).isEmpty();
        assertThat(browser.findElements(By.tagName("table"))).allMatch(table -> table.isDisplayed());
        assertThat(browser.findElement(By.className("u-marker")).getCssValue("print-color-adjust"))
                .isEqualTo("exact");
    }

    private static void open(String media, int width) {
        browser.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", media));
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
        browser.get(page.toUri().toString());
    }
}
