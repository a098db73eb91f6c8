package headgate.core.admin;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.call.ProxyCall;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The page through reloads, a new token and the gateway's end. */
class DashboardBrowserTest extends AbstractBrowserTest {
    private static final String TOKEN = "sesame-ouvre-toi-1234";

    @TempDir
    Path directory;

    private AdminRig rig;

    @AfterEach
    void stopGateway() {
        browser.get("about:blank");
        rig.close();
    }

    private void open(String yaml) throws Exception {
        rig = new AdminRig(directory, yaml);
        resize(1280, 900);
        browser.get("http://" + rig.authority() + "/");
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
    void stopsJudgingAGatewayThatIsAway() throws Exception {
        open(AdminRig.SHOP);
        awaitText("verdict", "Idle");
        assertThat(text("overview")).isEmpty();
        rig.close();
        awaitText("away", "not answering", "What you see is from");
        assertThat(text("verdict-title")).isEqualTo("Unknown");
        assertThat(browser.getTitle()).startsWith("No answer");
    }

    @Test
    void aNewTokenEmptiesThePageUntilItIsGivenOrDropped() throws Exception {
        open(AdminRig.SHOP);
        awaitText("routes", "reports");
        rig.reload("admin-token: " + TOKEN + "\n" + AdminRig.SHOP);
        awaitText("state", "locked");
        assertThat((String) browser.executeScript(
                        "return [...document.querySelectorAll('header, main')].map(e => e.textContent).join()"))
                .doesNotContain("shop", "reports", "9000", "engine");
        assertThat(text("wrong-token")).isEmpty();

        browser.findElement(By.id("token")).sendKeys("wrong" + Keys.ENTER);
        awaitText("wrong-token", "did not accept");
        browser.findElement(By.id("token")).sendKeys(TOKEN + Keys.ENTER);
        awaitText("state", "live");
        browser.navigate().refresh();
        awaitText("routes", "reports");

        rig.reload("admin-token: another-" + TOKEN + "\n" + AdminRig.SHOP);
        awaitText("state", "locked");
        rig.reload(AdminRig.SHOP);
        awaitText("routes", "reports");
    }

    @Test
    void aRejectedFileShowsOnlyItsErrorsAndMarkupStaysText() throws Exception {
        open(AdminRig.SHOP);
        rig.reload(
                AdminRig.SHOP.replace("name: items", "name: '<img src=x>'").replace("concurrent: 2", "concurrent: 3"));
        awaitText("routes", "<img src=x>");
        assertThat(text("config")).contains("max-concurrent: 2 -> 3");
        rig.save(AdminRig.SHOP.replace("bulkhead", "'<img src=y>'"));
        awaitText("notices", "rejected", "<img src=y>");
        assertThat(text("config")).contains("rejected").doesNotContain("->");
        assertThat(browser.findElements(By.tagName("img"))).isEmpty();
    }

    @Test
    void totalsOutlastARename() throws Exception {
        open(AdminRig.SHOP);
        try (ProxyCall _ = rig.hang("/items");
                ProxyCall _ = rig.hang("/items")) {
            for (int i = 0; i < 7; i++) {
                rig.call("/items", 200);
            }
        }
        rig.reload(AdminRig.SHOP.replace("shop", "store").replace("name: items", "name: goods"));
        awaitText("routes", "goods normal – 0 7");
        assertThat(text("verdict-pool")).isEqualTo("Pool store");
        assertThat(text("refusals")).contains("limit-reached").endsWith(" 7");
    }

    @Test
    void switchesTheme() throws Exception {
        open(AdminRig.SHOP);
        awaitText("verdict", "Idle");
        choose("theme", "dark");
        assertThat(cardBrightness()).isLessThan(64);
        choose("theme", "light");
        assertThat(cardBrightness()).isGreaterThan(192);
    }
}
