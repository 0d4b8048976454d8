package catalog

var frameworks = []Library{
	{
		Families: "js", Marks: "generatetext streamtext generateobject streamobject streamui toolloopagent experimentalagent pipeagentuistreamtoresponse", Modules: "ai @ai-sdk/rsc",
		Functions: "generatetext streamtext generateobject streamobject streamui createagentuistreamresponse createagentuistream pipeagentuistreamtoresponse",
		Methods:   "generate stream", Types: "*agent",
	},
	{
		Marks: "litellm anyllm", Modules: "litellm any_llm",
		Calls: "anthropic.messages.acreate",
		Functions: `completion acompletion textcompletion atextcompletion responses aresponses batchcompletion batchcompletionmodels
			batchcompletionmodelsallresponses completionwithretries acompletionwithretries`,
		Methods: "completion acompletion textcompletion atextcompletion responses aresponses", Types: "router",
	},
	{
		Families: "python js",
		Marks: `langchain langchaincore langchainopenai langchaincommunity langchainanthropic langchainollama langchaingooglegenai langchaingroq
			langchainaws langchaingooglevertexai langchainmistralai langchaindeepseek langchainopenrouter langchainperplexity langchainxai langgraph`,
		Modules: "langchain* @langchain/ langgraph deepagents",
		Methods: `invoke ainvoke stream astream batch abatch astreamevents streamevents astreamlog predict apredict predictmessages
			apredictmessages batchascompleted abatchascompleted streamlog generateprompt agenerateprompt run arun call acall generate agenerate ()`,
		Types: `chatopenai azurechat* chatanthropic* chatgoogle* chatvertex* chatollama chatgroq chatbedrock* chatmistral* chatdeepseek chatcohere
			chatlitellm chattogether* chatfireworks chatxai chatnvidia chathuggingface chattongyi chatopenrouter chatperplexity chatwatsonx chatcloudflare* openai azureopenai ollama *llm *chatmodel
			baselanguagemodel *chain retrievalqa agentexecutor create*agent createagent createreactagent createdeepagent initializeagent*
			withstructuredoutput bindtools runnablewithmessagehistory`,
		Receivers: "llm model chain agent chat runnable",
		Unless:    "stategraph messagegraph compiledstategraph compiledgraph *graph graph workflow retriever tool parser embeddings embedding",
	},
	{
		Families: "python js", Marks: "llamaindex", Modules: "llama_index llamaindex @llamaindex/",
		Methods: `complete acomplete streamcomplete astreamcomplete chat achat streamchat astreamchat predict apredict structuredpredict
			astructuredpredict chatwithtools achatwithtools query aquery synthesize asynthesize run`,
		Types:     "openai anthropic ollama gemini groq *llm *queryengine *chatengine *agent agentworkflow *synthesizer",
		Receivers: "llm engine",
	},
	{
		Families: "python js", Marks: "runner agents", Modules: "agents @openai/agents", Provider: "openai",
		Functions: "run runner.run runner.runsync runner.runstreamed", Methods: "run", Types: "runner",
	},
	{
		Families: "python", Marks: "pydanticai agno phi smolagents agentframework haystack browseruse",
		Modules:   "pydantic_ai agno phi smolagents agent_framework haystack browser_use",
		Functions: "modelrequest modelrequestsync modelrequeststream modelrequeststreamsync",
		Methods:   "run arun runsync runstream runstreamsync runstreamevents iter printresponse aprintresponse", Types: "*agent team *generator", Receivers: "agent",
	},
	{
		Marks: "strands", Modules: "strands @strands-agents/",
		Methods: "() invoke stream structuredoutput", Types: "agent",
	},
	{Marks: "crewai", Modules: "crewai", Methods: "kickoff kickoffforeach call", Types: "crew agent llm", Receivers: "crew", Unless: "flow"},
	{
		Marks: "autogen autogenagentchat", Modules: "autogen*",
		Calls:   "initiatechat ainitiatechat initiatechats generatereply ageneratereply",
		Methods: "run runstream onmessages onmessagesstream create createstream", Types: "*agent *groupchat swarm *chatcompletionclient",
	},
	{Families: "python", Marks: "mirascope magentic ell marvin", Modules: "mirascope magentic ell marvin", Decorators: "call prompt chatprompt simple complex fn"}, //nolint:misspell // a library's name
	{Marks: "dspy", Modules: "dspy", Methods: "() acall forward", Types: "predict chainofthought react programofthought lm typedpredictor"},
	{Marks: "instructor", Modules: "instructor @instructor-ai/", Methods: "create createpartial createiterable createwithcompletion", Types: "from* patch instructor"},
	{Families: "python", Marks: "llm", Modules: "llm", Methods: "prompt chain", Types: "getmodel getasyncmodel conversation"},
	{Marks: "adk", Provider: "google", Modules: "google.adk @google/adk com.google.adk", Methods: "run runlive", Types: "*runner"},
	{
		Families: "js", Marks: "mastra voltagent", Modules: "@mastra/ @voltagent/",
		Methods: "generate stream generatetext streamtext generateobject network", Types: "agent getagent", Receivers: "agent",
	},
	{
		Marks: "genkit", Modules: "genkit @genkit-ai/ github.com/firebase/genkit",
		Calls: "ai.generate ai.generatestream", Functions: "generate generatetext generatedata generatestream", Methods: "() execute stream", Types: "defineprompt lookupprompt",
	},
	{
		Families: "go", Marks: "langchaingo", Modules: "github.com/tmc/langchaingo",
		Calls: "generatecontent", Functions: "generatefromsingleprompt chains.call chains.run chains.predict",
		Methods: "call", Types: "model llm", Receivers: "llm model",
	},
	{Families: "go", Marks: "fantasy", Modules: "charm.land/fantasy", Methods: "generate stream", Types: "newagent agent languagemodel", Receivers: "agent"},
	{
		Families: "go", Marks: "eino", Modules: "github.com/cloudwego/eino",
		Methods: "generate stream", Types: "*chatmodel *agent", Receivers: "llm model agent cm",
	},
	{
		Families: "jvm", Marks: "chatclient chatmodel streamingchatmodel openaichatmodel", Modules: "org.springframework.ai com.alibaba.cloud.ai",
		Methods: "call stream", Types: "*chatclient *chatmodel prompt chatclientrequestspec", Receivers: "chatclient chatmodel",
	},
	{
		Families: "jvm", Marks: "chatclient chatmodel", Modules: "org.springframework.ai",
		Methods: "transform expand apply evaluate", Types: "*querytransformer *queryexpander *metadataenricher relevancyevaluator factcheckingevaluator",
	},
	{
		Families: "jvm", Marks: "langchain4j", Modules: "dev.langchain4j io.quarkiverse.langchain4j",
		Methods: "chat generate execute", Types: "*chatmodel *languagemodel conversationalchain conversationalretrievalchain", Receivers: "model",
		Unless: "imagemodel", Decorators: "systemmessage usermessage",
	},
	{Families: "jvm", Marks: "koog", Modules: "ai.koog", Calls: "requestllm requestllmstructured", Methods: "run execute executestreaming", Types: "aiagent *executor"},
	{
		Families: "dotnet python jvm", Marks: "semantickernel", Modules: "microsoft.semantickernel semantic_kernel com.microsoft.semantickernel",
		Calls: `invokeprompt invokepromptstreaming invokepromptstream getchatmessagecontent getchatmessagecontents
			getstreamingchatmessagecontents getstreamingchatmessagecontent gettextcontent gettextcontents
			getstreamingtextcontent getstreamingtextcontents`,
		Methods: "invoke invokestreaming invokestream getresponse", Types: "kernel kernelfunction *agent", Receivers: "kernel",
	},
	{
		Families: "dotnet", Marks: "ichatclient aiagent chatclientagent", Modules: "microsoft.extensions.ai microsoft.agents.ai",
		Methods: "getresponse getstreamingresponse complete completestreaming run runstreaming",
		Types:   "*chatclient *aiagent chatclientagent", Receivers: "chatclient",
	},
	{Families: "ruby", Marks: "rubyllm", Methods: "ask complete say", Types: "rubyllm", Receivers: "chat llm agent"},
	{Families: "ruby", Marks: "langchain", Methods: "chat complete summarize ask", Types: "langchain", Receivers: "llm"},
	{Families: "php", Marks: "prism", Modules: "prism echolabs", Methods: "astext asstructured asstream aseventstreamresponse generate", Types: "prism"},
	{
		Families: "php", Marks: "llphant neuronai", Modules: "llphant neuronai",
		Calls:   "generatetext generatechat generatestreamoftext generatechatstream answerquestion",
		Methods: "chat structured stream", Types: "agent rag",
	},
	{Families: "php", Marks: "wpaiclientprompt aiclient", Calls: "generatetext generatetexts generatetextresult"},
	{
		Families: "rust", Marks: "rig genai", Modules: "rig genai", Calls: "execchat execchatstream",
		Methods: "prompt chat streamprompt streamchat extract completion", Types: "agent agentbuilder extractor", Receivers: "agent extractor",
	},
}
