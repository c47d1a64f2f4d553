import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import kharman.client.ApiClient;
import kharman.client.ApiException;
import kharman.client.api.MatchesApi;
import kharman.client.api.PlayersApi;
import kharman.client.model.BotLevel;
import kharman.client.model.BotSeatRequest;
import kharman.client.model.CreateMatchRequest;
import kharman.client.model.Match;
import kharman.client.model.MatchStatus;
import kharman.client.model.MeSeatRequest;
import kharman.client.model.Move;
import kharman.client.model.MoveRequest;
import kharman.client.model.NameRequest;
import kharman.client.model.OrchardSellMove;
import kharman.client.model.SeatRequest;

/** Plays one match against a bot. Its arguments are the server's URL and the game. */
public final class Play {
  private static final int ATTEMPTS = 8;
  private static final Random RANDOM = new Random();

  private Play() {}

  /** Registers, plays to the end and looks back. */
  public static void main(String[] args) throws ApiException, InterruptedException {
    var http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
    var client = new ApiClient().setHttpClientBuilder(http).setReadTimeout(Duration.ofSeconds(40));
    client.updateBaseUri(args.length > 0 ? args[0] : "http://127.0.0.1:8080");
    var name = new NameRequest().name("Rostam");
    String token = send(key -> new PlayersApi(client).createPlayer(name)).getToken();
    client.setRequestInterceptor(request -> request.header("Authorization", "Bearer " + token));
    var matches = new MatchesApi(client);

    var terms = new CreateMatchRequest()
        .game(args.length > 1 ? args[1] : "orchard")
        .addSeatsItem(new SeatRequest(new MeSeatRequest()))
        .addSeatsItem(new SeatRequest(new BotSeatRequest().level(BotLevel.EASY)));
    Match match = send(key -> matches.createMatch(terms, key, null, null));
    while (match.getStatus() == MatchStatus.PLAYING) {
      match = step(matches, match);
    }
    String id = match.getId();
    var scores = match.getResult() == null ? null : match.getResult().getScores();
    System.out.printf("Match %s is %s: %s%n", id, match.getStatus(), scores);

    int halfway = match.getSeq() / 2;
    Match past =
        send(key -> matches.getMatch(id, null, true, halfway, null, null, null, null, null));
    System.out.printf("At event %d it stood at %s%n", past.getSeq(), past.getScores());
  }

  /** Makes a move, or waits up to 30 seconds for someone else's. */
  private static Match step(MatchesApi matches, Match match)
      throws ApiException, InterruptedException {
    String id = match.getId();
    if (match.getLegalMoves().isEmpty()) {
      return send(
          key -> matches.getMatch(id, null, null, null, match.getSeq(), 30, null, null, null));
    }
    var move = new MoveRequest().move(choose(match.getLegalMoves())).expectedSeq(match.getSeq());
    return send(key -> matches.playMove(id, move, null, key, null, null));
  }

  /** Each kind of move has a class of its own. This one sells when it can, and else is random. */
  private static Move choose(List<Move> moves) {
    return moves.stream()
        .filter(move -> move.getActualInstance() instanceof OrchardSellMove)
        .findFirst()
        .orElse(moves.get(RANDOM.nextInt(moves.size())));
  }

  /** Repeats a request, with one key, until an answer comes that waiting would not change. */
  private static <T> T send(Request<T> request) throws ApiException, InterruptedException {
    String key = UUID.randomUUID().toString();
    for (int attempt = 1; attempt < ATTEMPTS; attempt++) {
      long millis = 100L << attempt;
      try {
        return request.send(key);
      } catch (ApiException error) {
        if (error.getCode() == 429 || error.getCode() >= 500) {
          var seconds = error.getResponseHeaders().firstValueAsLong("Retry-After");
          millis = seconds.isPresent() ? 1000 * seconds.getAsLong() : millis;
        } else if (error.getCause() instanceof IOException) {
          System.err.println("retrying after " + error.getCause());
        } else {
          throw error;
        }
      }
      Thread.sleep(millis);
    }
    return request.send(key);
  }

  private interface Request<T> {
    T send(String idempotencyKey) throws ApiException;
  }
}
