package headgate.core.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import headgate.core.call.ProxyCall;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Runs under {@code -Pbrowser}, with chromium and chromedriver on the PATH. */
class DashboardBrowserTest {
    private static ChromeDriver browser;

    @TempDir
    Path directory;

    private AdminRig rig;

    @BeforeAll
    static void startBrowser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    private static File onPath(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(directory -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH"))
                .toFile();
    }

    @AfterAll
    static void stopBrowser() {
        browser.quit();
    }

    @AfterEach
    void noScriptFailedAndNothingBrokeThePolicy() {
        browser.get("about:blank");
        rig.close();
        assertThat(browser.manage().logs().get("browser").getAll())
                .allMatch(entry -> entry.getMessage().contains("Failed to load resource"));
    }

    private void open(String yaml) throws Exception {
        rig = new AdminRig(directory, yaml);
        browser.get("http://" + rig.authority() + "/");
    }

    private static void awaitText(String id, String... parts) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() ->
                        assertThat(browser.findElement(By.id(id)).getText()).contains(parts));
    }

    private static void choose(String id, String value) {
        browser.findElement(By.cssSelector("#" + id + " option[value=" + value + "]"))
                .click();
    }

    /** The red part of the colour of a card, from 0 to 255. */
    private static int cardBrightness() {
        String colour = browser.findElement(By.id("verdict")).getCssValue("background-color");
        return Integer.parseInt(colour.replaceFirst("\\D+(\\d+).*", "$1"));
    }

    @Test
    void followsTrafficAndSaysWhenTheGatewayIsAway() throws Exception {
        open(AdminRig.SHOP);
        awaitText("verdict", "Idle");
        try (ProxyCall first = rig.open("/items");
                ProxyCall second = rig.open("/items")) {
            first.start();
            second.start();
            await().atMost(Duration.ofMinutes(1)).until(() -> {
                rig.call("/items", 200);
                return browser.findElement(By.id("verdict")).getText().contains("Shedding load");
            });
            awaitText("chart-requests", "limit-reached");
            awaitText("chart-limit", "limit2", "in flight2");
            awaitText("refusals", "limit-reached", "The limit was full");
            awaitText("servers", "http://127.0.0.1:9000", "healthy");
            assertThat(browser.findElements(By.tagName("canvas"))).hasSize(4);
        }
        rig.close();
        awaitText("away", "not answering", "What you see is from");
    }

    @Test
    void asksForTheTokenAndKeepsItForTheTab() throws Exception {
        open("admin-token: sesame-ouvre-toi-1234\n" + AdminRig.SHOP);
        awaitText("state", "locked");
        browser.findElement(By.id("token")).sendKeys("wrong" + Keys.ENTER);
        awaitText("wrong-token", "did not accept");
        browser.findElement(By.id("token")).sendKeys("sesame-ouvre-toi-1234" + Keys.ENTER);
        awaitText("state", "live");
        browser.navigate().refresh();
        awaitText("routes", "reports");
    }

    @Test
    void showsMarkupFromTheFileAsText() throws Exception {
        open(AdminRig.SHOP.replace("name: items", "name: '<img src=x>'"));
        awaitText("routes", "<img src=x>");
        rig.save(AdminRig.SHOP.replace("bulkhead", "'<img src=y>'"));
        awaitText("notices", "rejected", "<img src=y>");
        assertThat(browser.findElements(By.tagName("img"))).isEmpty();
    }

    @Test
    void switchesPoolAndThemeAndFitsAPhone() throws Exception {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 360, "height", 740, "deviceScaleFactor", 2, "mobile", false));
        open(AdminRig.SHOP.replace("routes:\n", """
                  search: {servers: [http://127.0.0.1:9001]}
                routes:
                  - {path: /search, pool: search}
                """));
        awaitText("why", "bulkhead");
        choose("pool", "search");
        awaitText("why", "gradient", "Last move");
        choose("theme", "dark");
        assertThat(cardBrightness()).isLessThan(64);
        choose("theme", "light");
        assertThat(cardBrightness()).isGreaterThan(192);
        assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
                .isLessThanOrEqualTo(360);
    }
}
