// Plays one match against a bot. Its arguments are the server's URL and the game.

using System.Net;
using System.Text.Json.Serialization;
using Kharman.Api;
using Kharman.Client;
using Kharman.Extensions;
using Kharman.Model;
using Microsoft.Extensions.DependencyInjection;

const int Attempts = 8;
var url = new Uri(args.ElementAtOrDefault(0) ?? "http://127.0.0.1:8080");

var players = Connect<IPlayersApi>(token: "");
var registered = await Send(_ => players.CreatePlayerAsync(new NameRequest("Gordafarid")));
var matches = Connect<IMatchesApi>(registered.Created()!.Token);

var terms = new CreateMatchRequest(
    args.ElementAtOrDefault(1) ?? "orchard",
    [new SeatRequest(new MeSeatRequest()), new SeatRequest(new BotSeatRequest(BotLevel.Easy))]);
var match = (await Send(key => matches.CreateMatchAsync(terms, idempotencyKey: key))).Created()!;
while (match.Status == MatchStatus.Playing)
{
    if (match.LegalMoves.Count == 0)
    {
        match = (await Send(_ => matches.GetMatchAsync(match.Id, after: match.Seq, wait: 30))).Ok()!;
        continue;
    }
    var move = new MoveRequest(Choose(match.LegalMoves), expectedSeq: match.Seq);
    match = (await Send(key => matches.PlayMoveAsync(match.Id, move, idempotencyKey: key))).Ok()!;
}
var status = MatchStatusValueConverter.ToJsonValue(match.Status);
Console.WriteLine($"Match {match.Id} is {status}: [{string.Join(", ", match.Result?.Scores ?? [])}]");

var past = (await Send(_ => matches.GetMatchAsync(match.Id, reveal: true, at: match.Seq / 2))).Ok()!;
Console.WriteLine($"At event {past.Seq} it stood at [{string.Join(", ", past.Scores ?? [])}]");

// A move has one property set, for its kind. This sells when it can, and else is random.
static Move Choose(List<Move> moves) =>
    moves.Find(move => move.OrchardSellMove is not null) ?? moves[Random.Shared.Next(moves.Count)];

T Connect<T>(string token) where T : IApi
{
    var services = new ServiceCollection();
    services.AddApi(host => host
        .AddApiHttpClients(http => http.BaseAddress = url)
        // By default the client uses a token only every 40 ms.
        .AddTokens(new BearerToken(token, TimeSpan.FromMilliseconds(5)))
        // This converter would hide the generated ones, which know ids such as `jasmine_1`.
        .ConfigureJsonOptions(json =>
            json.Converters.Remove(json.Converters.OfType<JsonStringEnumConverter>().Single())));
    return services.BuildServiceProvider().GetRequiredService<T>();
}

// Repeats a request, with one key, until an answer comes that waiting would not change.
static async Task<T> Send<T>(Func<string, Task<T>> request) where T : IApiResponse
{
    var key = Guid.NewGuid().ToString();
    for (var attempt = 1; attempt <= Attempts; attempt++)
    {
        var pause = TimeSpan.FromMilliseconds(100 << attempt);
        try
        {
            var response = await request(key);
            if (response.IsSuccessStatusCode)
            {
                return response;
            }
            if (response.StatusCode is < HttpStatusCode.InternalServerError and not HttpStatusCode.TooManyRequests)
            {
                Console.Error.WriteLine($"refused: {response.RawContent}");
                Environment.Exit(1);
            }
            pause = response.Headers.RetryAfter?.Delta ?? pause;
        }
        catch (Exception error) when (error is HttpRequestException or TaskCanceledException)
        {
            Console.Error.WriteLine($"retrying after {error.Message}");
        }
        await Task.Delay(pause);
    }
    throw new TimeoutException($"gave up after {Attempts} attempts");
}
