import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.Collectors;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.util.CharsRef;
import querqy.model.*;
import querqy.parser.WhiteSpaceQuerqyParser;
import querqy.rewrite.commonrules.SimpleCommonRulesRewriterFactory;
import querqy.rewrite.commonrules.WhiteSpaceQuerqyParserFactory;
import querqy.rewrite.commonrules.model.BoostInstruction;
import querqy.rewrite.commonrules.select.ExpressionCriteriaSelectionStrategyFactory;
import querqy.rewrite.experimental.LocalSearchEngineRequestAdapter;
import querqy.rewrite.lookup.preprocessing.LookupPreprocessorType;

/** Given a synonyms file, a Querqy file and a file of queries, prints the output of Lucene and Querqy. */
public class ApplyRules {
    public static void main(String[] files) throws Exception {
        String synonyms = Files.readString(Path.of(files[0]));
        new SolrSynonymParser(true, true, new StandardAnalyzer()).parse(new StringReader(synonyms));
        new SolrSynonymParser(true, true, new WhitespaceAnalyzer()) {
            @Override
            public void add(CharsRef from, CharsRef to, boolean includeOriginal) {
                System.out.println(("lucene\t" + from + "\t" + to).replace('\0', ' '));
            }
        }.parse(new StringReader(synonyms));

        var rules = new SimpleCommonRulesRewriterFactory(
                "rules", Files.newBufferedReader(Path.of(files[1])), false, BoostInstruction.BoostMethod.ADDITIVE,
                new WhiteSpaceQuerqyParserFactory(), Map.of(), new ExpressionCriteriaSelectionStrategyFactory(),
                false, LookupPreprocessorType.LOWERCASE);
        var request = new LocalSearchEngineRequestAdapter(null, Map.of());
        for (String queryText : Files.readAllLines(Path.of(files[2]))) {
            var query = new ExpandedQuery(new WhiteSpaceQuerqyParser().parse(queryText));
            query = rules.createRewriter(query, request).rewrite(query, request).getExpandedQuery();
            System.out.println("query\t" + queryText + "\t" + formatTerms(query.getUserQuery()));
            for (BoostQuery boost : Objects.requireNonNullElse(query.getBoostUpQueries(), List.<BoostQuery>of())) {
                System.out.println("boost\t" + queryText + "\t" + formatTerms(boost.getQuery()));
            }
        }
    }

    static String formatTerms(Object node) {
        if (node instanceof Term term) {
            return (term.getField() == null ? "" : "FIELD ") + term.getValue();
        }
        if (node instanceof BooleanQuery query && query.getOccur() == Clause.Occur.MUST_NOT
                || node instanceof DisjunctionMaxQuery disjunction && disjunction.getOccur() == Clause.Occur.MUST_NOT) {
            return "NOT";
        }
        return ((SubQuery<?, ?>) node).getClauses().stream().map(ApplyRules::formatTerms).collect(Collectors.joining(" "));
    }
}
