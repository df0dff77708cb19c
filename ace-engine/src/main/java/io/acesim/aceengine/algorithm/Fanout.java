package io.acesim.aceengine.algorithm;

import io.acesim.core.Division;
import io.acesim.core.TokenRouting;

/** How many nodes and ranks hold any of a token's experts, on average. */
record Fanout(double nodes, double ranks) {

  /**
   * For a token that takes its experts at random, one after another. Once it has reached its limit
   * of nodes it keeps to those, as it does when a router ranks nodes by their best expert. A limit
   * that leaves it too few experts gives way.
   */
  static Fanout of(TokenRouting routing, int nodes, int width) {
    int perRank = routing.experts() / (nodes * width);
    int perNode = perRank * width;
    int draws = routing.perToken();
    int limit =
        Math.min(Math.min(nodes, draws), routing.nodeLimit() > 0 ? routing.nodeLimit() : nodes);
    limit = Math.max(limit, (int) Division.ceil(draws, perNode));
    // The chance of having reached so many nodes and so many ranks.
    double[][] chances = new double[limit + 2][draws + 2];
    chances[0][0] = 1;
    for (int drawn = 0; drawn < draws; drawn++) {
      double[][] next = new double[limit + 2][draws + 2];
      for (int n = 0; n <= Math.min(limit, drawn); n++) {
        for (int r = n; r <= drawn; r++) {
          if (chances[n][r] > 0) {
            double sameRank = (double) r * perRank - drawn;
            double sameNode = ((double) n * width - r) * perRank;
            double newNode = n < limit ? (double) (nodes - n) * perNode : 0;
            double each = chances[n][r] / (sameRank + sameNode + newNode);
            next[n][r] += each * sameRank;
            next[n][r + 1] += each * sameNode;
            next[n + 1][r + 1] += each * newNode;
          }
        }
      }
      chances = next;
    }
    double meanNodes = 0;
    double meanRanks = 0;
    for (int n = 0; n <= limit; n++) {
      for (int r = 0; r <= draws; r++) {
        meanNodes += n * chances[n][r];
        meanRanks += r * chances[n][r];
      }
    }
    return new Fanout(meanNodes, meanRanks);
  }
}
